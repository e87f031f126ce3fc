-- The budget's counter; counter.ts has the contract.
-- KEYS: for each scope, a hash of its rows and totals, then a sorted set of its rows' leases.
-- ARGV: the operation's name, and its arguments as JSON. Returns JSON.

local args = cjson.decode(ARGV[2])
local time = redis.call("TIME")
local now = time[1] * 1000 + math.floor(time[2] / 1000)
local KEEP_MS = 30 * 24 * 3600 * 1000

-- After a restart or a failover, Redis may hold an earlier state. Its run id changes with both,
-- so a scope counts as built only under the run id that built it.
local server = string.match(redis.call("INFO", "server"), "run_id:(%x+)")

local function is_built(hash)
  return redis.call("HGET", hash, "server") == server
end

local function row_of(hash, id)
  return cjson.decode(redis.call("HGET", hash, "row:" .. id) or "{}")
end

local function total(hash, field)
  return tonumber(redis.call("HGET", hash, "total:" .. field) or 0)
end

local function put(hash, leases, session)
  local change = {}
  for field, value in pairs(row_of(hash, session.id)) do
    change[field] = -value
  end
  for field, value in pairs(session.row) do
    change[field] = (change[field] or 0) + value
  end
  for field, value in pairs(change) do
    if value ~= 0 then
      -- Redis 7.2.0 to 7.2.4 would write 100000000 as 1e+8, and then refuse it.
      redis.call("HINCRBY", hash, "total:" .. field, string.format("%d", value))
    end
  end
  redis.call("HSET", hash, "row:" .. session.id, cjson.encode(session.row))
  if session.live then
    redis.call("ZADD", leases, now + args.leaseMs, session.id)
  else
    redis.call("ZREM", leases, session.id)
  end
end

local function keep(hash, leases)
  redis.call("PEXPIRE", hash, KEEP_MS)
  redis.call("PEXPIRE", leases, KEEP_MS)
end

local function obstacle(hash, leases, posting, limit)
  local old = row_of(hash, posting.id)
  local function after(field)
    return total(hash, field) - (old[field] or 0) + (posting.row[field] or 0)
  end
  local held = limit.field .. ":held"
  local spent = after(limit.field)
  if spent + after(held) <= limit.cap then
    return nil
  end
  for _, id in ipairs(redis.call("ZRANGEBYSCORE", leases, "-inf", now)) do
    if id ~= posting.id then
      spent = spent + (row_of(hash, id)[held] or 0)
    end
  end
  return spent + limit.ask > limit.cap and "spent" or "wait"
end

local operations = {}

function operations.post()
  local answer = { kind = "posted" }
  for place, posting in ipairs(args.postings) do
    local hash, leases = KEYS[2 * place - 1], KEYS[2 * place]
    if not is_built(hash) or (posting.caps and posting.caps ~= redis.call("HGET", hash, "caps")) then
      return { kind = "stale", at = place - 1 }
    end
    for _, limit in ipairs(posting.limits) do
      local kind = obstacle(hash, leases, posting, limit)
      if kind and answer.kind ~= "spent" then
        answer = { kind = kind, at = place - 1, field = limit.field }
      end
    end
  end
  if answer.kind == "posted" then
    for place, posting in ipairs(args.postings) do
      put(KEYS[2 * place - 1], KEYS[2 * place], posting)
      keep(KEYS[2 * place - 1], KEYS[2 * place])
    end
  end
  return answer
end

function operations.view()
  if not is_built(KEYS[1]) then
    return nil
  end
  -- `live` is by id, because cjson cannot write an empty list.
  local view = { caps = redis.call("HGET", KEYS[1], "caps"), totals = {}, live = {} }
  for _, field in ipairs(args.fields) do
    view.totals[field] = total(KEYS[1], field)
  end
  for _, id in ipairs(redis.call("ZRANGEBYSCORE", KEYS[2], now + 1, "+inf")) do
    view.live[id] = row_of(KEYS[1], id)
  end
  return view
end

function operations.draft()
  if is_built(KEYS[1]) then
    return nil
  end
  redis.call("HSETNX", KEYS[1], "draft:" .. server, args.token)
  keep(KEYS[1], KEYS[2])
  return redis.call("HGET", KEYS[1], "draft:" .. server)
end

function operations.build()
  if redis.call("HGET", KEYS[1], "draft:" .. server) ~= args.token then
    return nil
  end
  redis.call("DEL", KEYS[1], KEYS[2])
  for _, session in ipairs(args.rows) do
    put(KEYS[1], KEYS[2], session)
  end
  redis.call("HSET", KEYS[1], "caps", args.caps, "server", server)
  keep(KEYS[1], KEYS[2])
end

function operations.setCaps()
  if is_built(KEYS[1]) then
    redis.call("HSET", KEYS[1], "caps", args.caps)
  end
end

function operations.drop()
  redis.call("DEL", KEYS[1], KEYS[2])
end

return cjson.encode(operations[ARGV[1]]() or cjson.null)
