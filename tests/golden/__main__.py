import json

from snugjson import FORMAT_VERSION

from . import EXPECTED, VERSIONS, digest, digests, outputs

texts = outputs()
versions = json.loads(VERSIONS.read_text())
if versions.setdefault(str(FORMAT_VERSION), digest(texts)) != digest(texts):
    raise SystemExit("The output has changed: raise FORMAT_VERSION first.")
VERSIONS.write_text(json.dumps(versions, indent=2) + "\n")
for name, text in texts.items():
    (EXPECTED / f"{name}.txt").write_bytes(text.encode())
digests.PINNED.write_text(
    "".join(f"{name} {digests.digest(call())}\n" for name, call in digests.calls())
)
