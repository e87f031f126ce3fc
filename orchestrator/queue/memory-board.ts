import type { Board, Lane, LaneCounts, Lease, Notes } from "./board.ts";
import type { Task } from "./task.ts";

class MemoryLane implements Lane {
  /** Last out first, so that taking one moves none of the others. */
  private waiting: { task: Task; redelivered: boolean }[] = [];
  private readonly active = new Set<Task>();

  async add(tasks: readonly Task[]): Promise<void> {
    const fresh = tasks.map((task) => ({ task, redelivered: false }));
    this.waiting = fresh.reverse().concat(this.waiting);
  }

  async take(): Promise<Lease | undefined> {
    const next = this.waiting.pop();
    if (!next) return undefined;
    const { task } = next;
    this.active.add(task);
    return {
      ...next,
      lost: new AbortController().signal,
      done: async () => void this.active.delete(task),
      putBack: async () => {
        if (this.active.delete(task)) this.waiting.push({ task, redelivered: true });
      },
    };
  }

  async counts(): Promise<LaneCounts> {
    return { waiting: this.waiting.length, active: this.active.size };
  }

  async clear(): Promise<void> {
    this.waiting = [];
    this.active.clear();
  }

  async close(): Promise<void> {}
}

class MemoryNotes implements Notes {
  private readonly topics = new Map<string, Map<string, { value: string; until: number }>>();

  async set(topic: string, name: string, value: string, lifetimeMs = Infinity): Promise<void> {
    this.live(topic).set(name, { value, until: Date.now() + lifetimeMs });
  }

  async claim(topic: string, name: string, value: string, lifetimeMs: number): Promise<boolean> {
    if ((this.live(topic).get(name)?.value ?? value) !== value) return false;
    await this.set(topic, name, value, lifetimeMs);
    return true;
  }

  async get(topic: string, name: string): Promise<string | undefined> {
    return this.live(topic).get(name)?.value;
  }

  async all(topic: string): Promise<Map<string, string>> {
    return new Map([...this.live(topic)].map(([name, { value }]) => [name, value]));
  }

  async delete(topic: string, name: string): Promise<void> {
    this.live(topic).delete(name);
  }

  private live(topic: string): Map<string, { value: string; until: number }> {
    const notes = this.topics.get(topic) ?? new Map();
    this.topics.set(topic, notes);
    for (const [name, { until }] of notes) if (until <= Date.now()) notes.delete(name);
    return notes;
  }
}

export function memoryBoard(): Board {
  const lanes = new Map<string, Lane>();
  return {
    fleet: null,
    lockMs: 30_000,
    notes: new MemoryNotes(),
    lane(name) {
      const lane = lanes.get(name) ?? new MemoryLane();
      lanes.set(name, lane);
      return lane;
    },
    close: async () => {},
  };
}
