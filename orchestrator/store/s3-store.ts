import { createReadStream } from "node:fs";
import { readFile, stat } from "node:fs/promises";
import { Readable } from "node:stream";
import {
  GetObjectCommand,
  HeadObjectCommand,
  type ListObjectsV2CommandOutput,
  PutObjectCommand,
  paginateListObjectsV2,
  S3Client,
  S3ServiceException,
} from "@aws-sdk/client-s3";
import pRetry from "p-retry";
import { InputError, messageOf, ServiceError } from "../errors.ts";
import type { Content, Store } from "./store.ts";

const largestBufferedFile = 8 * 1024 * 1024;

export class S3Store implements Store {
  readonly location: string;
  private readonly bucket: string;
  private readonly prefix: string;
  private readonly client: S3Client;

  constructor(location: string) {
    const [, bucket, path = ""] = /^s3:\/\/([^/@:]+)(?:\/+(.*?))?\/*$/i.exec(location) ?? [];
    if (!bucket) throw new InputError("The store must be a folder, or s3://bucket/prefix.");
    this.bucket = bucket;
    this.prefix = path && `${path}/`;
    this.location = `s3://${bucket}${path && `/${path}`}`;

    // The lock file pins a release that runs on Node 20, so its notice of later ones is noise.
    process.env.AWS_SDK_JS_NODE_VERSION_SUPPORT_WARNING_DISABLED ??= "true";
    const { AWS_ENDPOINT_URL, AWS_ENDPOINT_URL_S3, AWS_REGION, AWS_DEFAULT_REGION } = process.env;
    const ownServer = Boolean(AWS_ENDPOINT_URL_S3 || AWS_ENDPOINT_URL);
    this.client = new S3Client({
      region: AWS_REGION || AWS_DEFAULT_REGION || (ownServer ? "us-east-1" : undefined),
      forcePathStyle: ownServer,
      // Several compatible servers reject the checksums that the SDK adds by default.
      requestChecksumCalculation: "WHEN_REQUIRED",
      responseChecksumValidation: "WHEN_REQUIRED",
      // The SDK cannot retry a streamed body or a broken download, so `call` does all retrying.
      maxAttempts: 1,
      cacheMiddleware: true,
      requestHandler: { connectionTimeout: 5_000, socketTimeout: 30_000 },
    });
  }

  async put(key: string, content: Content): Promise<void> {
    await this.call(key, async () =>
      this.client.send(new PutObjectCommand({ ...this.at(key), ...(await bodyOf(content)) })),
    );
  }

  create(key: string, content: string | Buffer): Promise<boolean> {
    const command = new PutObjectCommand({ ...this.at(key), Body: content, IfNoneMatch: "*" });
    return this.call(key, async (tries) => {
      try {
        await this.client.send(command);
        return true;
      } catch (error) {
        if (statusOf(error) !== 412) throw error;
        // An earlier try may have landed although its answer was lost.
        return tries > 1 && Boolean((await this.get(key))?.equals(Buffer.from(content)));
      }
    });
  }

  get(key: string): Promise<Buffer | undefined> {
    return this.call(key, async () => {
      const body = await this.open(key);
      // Node's own `buffer` goes by way of a Blob, which costs more than a small download.
      return body && Buffer.concat(await body.toArray());
    });
  }

  stream(key: string): Promise<Readable | undefined> {
    return this.call(key, () => this.open(key));
  }

  has(key: string): Promise<boolean> {
    return this.call(key, () =>
      this.client.send(new HeadObjectCommand(this.at(key))).then(
        () => true,
        (error) => (statusOf(error) === 404 ? false : Promise.reject(error)),
      ),
    );
  }

  list(prefix: string): Promise<string[]> {
    return this.pages(prefix, undefined, (page) =>
      (page.Contents ?? []).map(({ Key = "" }) => Key.slice(this.prefix.length)),
    );
  }

  folders(prefix: string): Promise<string[]> {
    const start = this.prefix.length + prefix.length;
    return this.pages(prefix, "/", (page) =>
      (page.CommonPrefixes ?? []).map(({ Prefix = "" }) => Prefix.slice(start, -1)),
    );
  }

  close(): void {
    this.client.destroy();
  }

  private at(key: string): { Bucket: string; Key: string } {
    return { Bucket: this.bucket, Key: this.prefix + key };
  }

  private async open(key: string): Promise<Readable | undefined> {
    try {
      const { Body } = await this.client.send(new GetObjectCommand(this.at(key)));
      return Body instanceof Readable ? Body : undefined;
    } catch (error) {
      if (error instanceof S3ServiceException && error.name === "NoSuchKey") return undefined;
      throw error;
    }
  }

  private pages(
    prefix: string,
    Delimiter: string | undefined,
    namesIn: (page: ListObjectsV2CommandOutput) => string[],
  ): Promise<string[]> {
    return this.call(prefix, async () => {
      const query = { Bucket: this.bucket, Prefix: this.prefix + prefix, Delimiter };
      const names: string[] = [];
      for await (const page of paginateListObjectsV2({ client: this.client }, query)) {
        names.push(...namesIn(page));
      }
      return names.sort();
    });
  }

  private async call<Result>(
    key: string,
    send: (tries: number) => Promise<Result>,
  ): Promise<Result> {
    try {
      return await pRetry(send, {
        retries: 3,
        minTimeout: 100,
        factor: 3,
        randomize: true,
        shouldRetry: ({ error }) => mayPass(error),
      });
    } catch (cause) {
      const advice = "Check the bucket and the AWS_* variables, or run `sweepyard doctor`.";
      throw new ServiceError(
        `The store ${this.location} failed on ${key}: ${messageOf(cause)}. ${advice}`,
        { cause },
      );
    }
  }
}

async function bodyOf(
  content: Content,
): Promise<{ Body: string | Buffer | Readable; ContentLength?: number }> {
  if (typeof content === "string" || !("file" in content)) return { Body: content };
  const { size } = await stat(content.file);
  if (size <= largestBufferedFile) return { Body: await readFile(content.file) };
  return { Body: createReadStream(content.file), ContentLength: size };
}

function statusOf(error: unknown): number | undefined {
  return error instanceof S3ServiceException ? error.$metadata.httpStatusCode : undefined;
}

/** 409 is what S3 answers while another conditional write to the key is under way. */
function mayPass(error: Error): boolean {
  if (error.name === "CredentialsProviderError") return false;
  const status = statusOf(error);
  return status === undefined || status >= 500 || [408, 409, 429].includes(status);
}
