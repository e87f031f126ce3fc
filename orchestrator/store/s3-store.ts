import { createHash } from "node:crypto";
import { createReadStream } from "node:fs";
import { readFile, stat } from "node:fs/promises";
import { Readable } from "node:stream";
import {
  GetObjectCommand,
  HeadObjectCommand,
  ListObjectsV2Command,
  type ListObjectsV2CommandOutput,
  PutObjectCommand,
  S3Client,
  S3ServiceException,
} from "@aws-sdk/client-s3";
import pRetry, { AbortError } from "p-retry";
import { InputError, messageOf, ServiceError } from "../errors.ts";
import { agentFor } from "../proxy.ts";
import { adviceOn, isThrottled, mayPass, statusOf } from "./s3-faults.ts";
import type { Content, Store } from "./store.ts";

const socketTimeout = 30_000;
const largestBufferedFile = 8 * 1024 * 1024;
/** What one PutObject takes on AWS and R2. */
const largestObject = 5 * 1024 ** 3;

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
    const ownServer = AWS_ENDPOINT_URL_S3 || AWS_ENDPOINT_URL;
    const region = AWS_REGION || AWS_DEFAULT_REGION || (ownServer ? "us-east-1" : undefined);
    const server = ownServer || `https://${bucket}.s3.${region ?? "us-east-1"}.amazonaws.com`;
    if (!URL.canParse(server)) {
      throw new InputError(`The store's address, ${server}, is no URL. Check AWS_ENDPOINT_URL.`);
    }
    // A request that waits for a socket fails as if it could not connect, and the SDK allows 50.
    const agent = agentFor(new URL(server), {
      keepAlive: true,
      maxSockets: 256,
      timeout: socketTimeout,
    });
    this.client = new S3Client({
      region,
      // Left to itself, the SDK looks this up again for every request.
      endpoint: ownServer || undefined,
      forcePathStyle: Boolean(ownServer),
      // Several compatible servers reject the checksums that the SDK adds by default.
      requestChecksumCalculation: "WHEN_REQUIRED",
      responseChecksumValidation: "WHEN_REQUIRED",
      // The SDK cannot retry a streamed body or a broken download, so `call` does all retrying.
      maxAttempts: 1,
      cacheMiddleware: true,
      requestHandler: {
        connectionTimeout: 5_000,
        socketTimeout,
        [server.startsWith("http:") ? "httpAgent" : "httpsAgent"]: agent,
      },
    });
  }

  async put(key: string, content: Content): Promise<void> {
    await this.call(key, async () =>
      this.client.send(new PutObjectCommand({ ...this.at(key), ...(await bodyOf(content)) })),
    );
  }

  create(key: string, content: string | Buffer): Promise<boolean> {
    const command = new PutObjectCommand({ ...this.at(key), ...whole(content), IfNoneMatch: "*" });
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
      (page.Contents ?? [])
        .map(({ Key = "" }) => Key.slice(this.prefix.length))
        // The console, and tools that copy a folder, leave an empty object for each folder.
        .filter((key) => key && !key.endsWith("/")),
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

  private async pages(
    prefix: string,
    Delimiter: string | undefined,
    namesIn: (page: ListObjectsV2CommandOutput) => string[],
  ): Promise<string[]> {
    const query = { Bucket: this.bucket, Prefix: this.prefix + prefix, Delimiter };
    const names: string[] = [];
    let ContinuationToken: string | undefined;
    // Not with the SDK's paginator, where one page that fails would start a long listing again.
    do {
      const command = new ListObjectsV2Command({ ...query, ContinuationToken });
      const page = await this.call(prefix, () => this.client.send(command));
      names.push(...namesIn(page));
      ContinuationToken = page.NextContinuationToken;
    } while (ContinuationToken);
    return names.sort();
  }

  private async call<Result>(
    key: string,
    send: (tries: number) => Promise<Result>,
  ): Promise<Result> {
    try {
      return await pRetry(send, {
        retries: 6,
        minTimeout: 100,
        maxTimeout: 10_000,
        factor: 3,
        randomize: true,
        shouldRetry: ({ error, attemptNumber }) =>
          isThrottled(error) || (attemptNumber <= 3 && mayPass(error)),
      });
    } catch (cause) {
      throw new ServiceError(
        `The store ${this.location} failed on ${key}: ${messageOf(cause)}. ${adviceOn(cause)}`,
        { cause },
      );
    }
  }
}

interface Upload {
  Body: Buffer | Readable;
  /** Every server checks this one, and a bucket with Object Lock takes no write without a sum. */
  ContentMD5: string;
  ContentLength?: number;
}

function whole(content: string | Buffer): Upload {
  // The SDK takes an empty string for a stream, and prints a warning.
  const Body = typeof content === "string" ? Buffer.from(content) : content;
  return { Body, ContentMD5: createHash("md5").update(Body).digest("base64") };
}

async function bodyOf(content: Content): Promise<Upload> {
  if (typeof content === "string" || !("file" in content)) return whole(content);
  const { size } = await stat(content.file);
  if (size <= largestBufferedFile) return whole(await readFile(content.file));
  if (size > largestObject) throw new AbortError("it is over 5 GiB, the most that one write takes");
  const sum = createHash("md5");
  for await (const chunk of createReadStream(content.file)) sum.update(chunk);
  const Body = createReadStream(content.file);
  return { Body, ContentLength: size, ContentMD5: sum.digest("base64") };
}
