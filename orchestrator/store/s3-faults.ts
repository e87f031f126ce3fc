import { S3ServiceException } from "@aws-sdk/client-s3";

export function statusOf(error: unknown): number | undefined {
  // An answer that is not S3's XML, such as a proxy's page, has a status but no class of its own.
  return Object(error).$metadata?.httpStatusCode;
}

/** AWS slows writers while it scales a prefix, and R2 takes one write a second to a key. */
export function isThrottled(error: Error): boolean {
  return error.name.startsWith("SlowDown") || statusOf(error) === 429;
}

/** These come with a 400. */
const passingNames = ["RequestTimeout", "BadDigest", "IncompleteBody"];

/** 409 is what S3 answers while another conditional write to the key is under way. */
export function mayPass(error: Error): boolean {
  if (error.name === "CredentialsProviderError") return false;
  if (!(error instanceof S3ServiceException)) return true;
  // A request that was signed by a wrong clock is denied, and the SDK learns the time from that.
  if ("clockSkewCorrected" in error.$metadata) return true;
  const status = statusOf(error) ?? 500;
  return status >= 500 || [408, 409].includes(status) || passingNames.includes(error.name);
}

export function adviceOn(error: unknown): string {
  const region = Object(error).$response?.headers?.["x-amz-bucket-region"];
  const status = statusOf(error);
  if (region && (status === 301 || status === 400)) {
    return `The bucket is in ${region}: set AWS_REGION to that.`;
  }
  if (status === 403) {
    return (
      "Check the AWS_* keys and the bucket's policy. Without s3:ListBucket, " +
      "S3 denies access to a key that is merely absent."
    );
  }
  return "Check the bucket and the AWS_* variables, or run `sweepyard doctor`.";
}
