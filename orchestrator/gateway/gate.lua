-- One provider's shared limits; gate.ts has the contract.
-- KEYS: a key that lasts as long as a pause, one that lasts until the rate allows a request, and
-- a sorted set of slots by the end of their lease.
-- ARGV: the operation's name, and its arguments as JSON. Returns JSON.

local paused, rate, slots = KEYS[1], KEYS[2], KEYS[3]
local args = cjson.decode(ARGV[2])
local time = redis.call("TIME")
local now = time[1] * 1000 + math.floor(time[2] / 1000)

local operations = {}

function operations.pausedForMs()
  return math.max(0, redis.call("PTTL", paused))
end

function operations.pause()
  if args.ms > operations.pausedForMs() then
    redis.call("SET", paused, 1, "PX", args.ms)
  end
end

function operations.renew()
  redis.call("ZADD", slots, now + args.leaseMs, args.ticket)
  redis.call("PEXPIRE", slots, args.leaseMs)
end

function operations.leave()
  redis.call("ZREM", slots, args.ticket)
end

function operations.enter()
  if operations.pausedForMs() > 0 then
    return { reason = "paused", waitMs = operations.pausedForMs() }
  end
  if args.concurrency then
    redis.call("ZREMRANGEBYSCORE", slots, "-inf", now)
    if redis.call("ZCARD", slots) >= args.concurrency then
      return { reason = "full", waitMs = 0 }
    end
  end
  if args.requestsPerMinute then
    local interval = math.ceil(60000 / args.requestsPerMinute)
    if not redis.call("SET", rate, 1, "PX", interval, "NX") then
      return { reason = "rate", waitMs = redis.call("PTTL", rate) }
    end
  end
  if args.concurrency then
    operations.renew()
  end
end

return cjson.encode(operations[ARGV[1]]() or cjson.null)
