package dev.flexdoctor.testing;

import com.google.gson.JsonParser;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyPairGenerator;
import java.util.Base64;

/** The files that Google's credentials come in. Each gets its tokens from the given URL. */
public final class FakeCredentials {
  private FakeCredentials() {}

  public static String key(String project, String tokenUrl) throws GeneralSecurityException {
    KeyPairGenerator keys = KeyPairGenerator.getInstance("RSA");
    keys.initialize(2048);
    String pem =
        "-----BEGIN PRIVATE KEY-----\n"
            + Base64.getEncoder().encodeToString(keys.generateKeyPair().getPrivate().getEncoded())
            + "\n-----END PRIVATE KEY-----\n";
    return json(
        "{'type':'service_account','project_id':'%1$s','private_key_id':'k','client_id':'1','client_email':'ci@%1$s.iam.gserviceaccount.com','private_key':'%2$s','token_uri':'%3$s'}"
            .formatted(project, pem, tokenUrl));
  }

  public static String user(String tokenUrl) {
    return json(
        "{'type':'authorized_user','client_id':'c','client_secret':'s','refresh_token':'r','token_uri':'%s'}"
            .formatted(tokenUrl));
  }

  /** Workload identity federation, as CI systems write it. */
  public static String federated(Path subjectToken, String tokenUrl, String impersonationUrl) {
    return json(
        "{'type':'external_account','audience':'//iam.googleapis.com/projects/1/locations/global/workloadIdentityPools/ci/providers/ci','subject_token_type':'urn:ietf:params:oauth:token-type:jwt','credential_source':{'file':'%s'},'token_url':'%s','service_account_impersonation_url':'%s'}"
            .formatted(subjectToken, tokenUrl, impersonationUrl));
  }

  /** A token endpoint's answer. */
  public static String grant(String token) {
    return json(
        "{'access_token':'%s','expires_in':3600,'token_type':'Bearer','issued_token_type':'urn:ietf:params:oauth:token-type:access_token'}"
            .formatted(token));
  }

  private static String json(String singleQuoted) {
    return JsonParser.parseString(singleQuoted).toString();
  }
}
