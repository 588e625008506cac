package dev.flexdoctor.catalogue;

/**
 * A name that a cause's summary or fix can mention, written {@code {LIKE_THIS}} in the catalogue.
 */
public enum Placeholder {
  PROJECT,
  REGION,
  ZONE,
  JOB,
  ACCOUNT,
  AGENT,
  IMAGE,
  REPOSITORY,
  REPOSITORY_PROJECT,
  REPOSITORY_LOCATION,
  BUCKET,
  HOST_PROJECT,
  NETWORK,
  SUBNET,
  SUBNET_REGION,
  LAUNCHER,
  VM,
  KEY,
  SPEC,
  QUOTA,
  CONSTRAINT,
  PERMISSION,
  MODULE,
  PACKAGE,
  CLASS,
  FILE,
  HOST,
  PORT,
  RULE,
  ID,
  NAME,
  JOB_ID,
  CALLER,
  PROJECT_NUMBER,
  BASE_IMAGE
}
