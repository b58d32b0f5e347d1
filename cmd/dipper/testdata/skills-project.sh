# The project in which the skills' examples run: a rate limiter that refuses the
# 100th request, one too early, with stand-ins for its tests and for a jury.
mkdir limit scripts
echo 'package limit // Short bursts must be allowed.' > limit/bucket.go
printf '#!/bin/sh\necho ok\n' > scripts/test
printf '#!/bin/sh\necho 429\ntest "$1" -gt 100\n' > scripts/burst
chmod +x scripts/*
git add --all
git commit --quiet --message 'Add the token bucket'

dipper init --from - <<'JSON'
{
  "northstar": "One noisy client never slows the gateway for the others.",
  "cards": [
    {"id": "bucket", "title": "A token bucket counts requests", "paths": ["limit/"], "checks": ["scripts/test limit"]},
    {"id": "middleware", "title": "A refused request gets 429", "dependsOn": ["bucket"]}
  ]
}
JSON
dipper trust --all

cat > "$DIPPER_ROOT/jury.json" <<'JSON'
{
  "jurors": [
    {"name": "one", "family": "openai", "command": ["printf", "PICK: A\\nREASON: Less to run.\\nEND OF REPLY\\n"]},
    {"name": "two", "family": "google", "command": ["printf", "PICK: B\\nREASON: Exact limits.\\nEND OF REPLY\\n"]}
  ],
  "readers": [{"name": "reader", "family": "mistral", "command": ["printf", "NEUTRAL: Both are argued alike.\\nEND OF READ\\n"]}]
}
JSON
