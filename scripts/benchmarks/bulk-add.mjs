// Usage: bulk-add.mjs REDIS_URL COUNT. The least that putting so many jobs on BullMQ can cost.
import { Queue } from "bullmq";
import { Redis } from "ioredis";

const [url, count] = process.argv.slice(2);
const connection = new Redis(url);
const queue = new Queue("bare", { connection });
for (let start = 0; start < Number(count); start += 1_000) {
  const length = Math.min(1_000, Number(count) - start);
  await queue.addBulk(Array.from({ length }, (_, at) => ({ name: "job", data: start + at })));
}
await queue.close();
connection.disconnect();
