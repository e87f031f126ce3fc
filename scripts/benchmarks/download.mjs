// The reference for re-grading: fetches every object under s3://bucket/prefix, and keeps none.
import { GetObjectCommand, paginateListObjectsV2, S3Client } from "@aws-sdk/client-s3";
import pMap from "p-map";

const { host: Bucket, pathname } = new URL(process.argv[2]);
const client = new S3Client({ forcePathStyle: true, responseChecksumValidation: "WHEN_REQUIRED" });
const objects = [];
for await (const page of paginateListObjectsV2({ client }, { Bucket, Prefix: pathname.slice(1) })) {
  objects.push(...page.Contents);
}

async function download({ Key }) {
  const { Body } = await client.send(new GetObjectCommand({ Bucket, Key }));
  await Body.transformToByteArray();
}

await pMap(objects, download, { concurrency: Number(process.argv[3]) });
