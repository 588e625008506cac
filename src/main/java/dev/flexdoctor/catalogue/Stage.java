package dev.flexdoctor.catalogue;

/** The stages of a launch, in order. */
public enum Stage {
  REQUEST,
  VM,
  NETWORK,
  IMAGE,
  DEPENDENCIES,
  PROGRAM,
  RESULT;

  public static Stage last() {
    return values()[values().length - 1];
  }
}
