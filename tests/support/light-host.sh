#!/bin/bash
# Stands in for Claude Code where dozens of sessions run at once on a small machine. It makes as
# many model calls as the arm's instructions ask for, and repeats one whose stream is dropped.

instructions=$(<"$HOME/.claude/CLAUDE.md")
printf -v body '{"model":"mock","stream":true,"max_tokens":%d,"system":"%s","messages":[]}' \
  "$CLAUDE_CODE_MAX_OUTPUT_TOKENS" "$instructions"

call() {
  exec 3<>"/dev/tcp/127.0.0.1/${ANTHROPIC_BASE_URL##*:}"
  printf 'POST /v1/messages HTTP/1.0\r\nContent-Length: %d\r\n\r\n%s' "${#body}" "$body" >&3
  read -r -d '' answer <&3
}

echo '{"type":"system","subtype":"init","session_id":"light"}'
left=${instructions//[!0-9]/}
while ((left > 0)); do
  call
  if [[ $answer == HTTP/1.?\ 402* ]]; then
    echo '{"type":"result","is_error":true,"result":"Refused."}'
    exit 1
  fi
  if [[ $answer == *message_stop* ]]; then ((left--)); fi
done
echo '{"type":"result","is_error":false,"result":"Done."}'
