"""Rewrites the profile by which the compiler lays out and inlines the extension.

    python -m tools.train_compiler

It builds a copy of the project with counters, makes seeded calls with it at each vector width, and
merges the counts into the file that pyproject.toml names. It needs the `llvm-profdata` of rustc's
own LLVM version: from `rustup component add llvm-tools`, or on the PATH.
"""

import json
import os
import shutil
import subprocess
import sys
import tempfile
from multiprocessing import get_context
from pathlib import Path

ROOT = Path(__file__).parents[1]
PROFILE = "src/build/native.profdata"
BUDGETS = (500, 2000, 8000)


def find_profdata() -> str:
    libraries = subprocess.check_output(["rustc", "--print", "target-libdir"], text=True).strip()
    folders = os.pathsep.join([str(Path(libraries).with_name("bin")), os.environ["PATH"]])
    return shutil.which("llvm-profdata", path=folders) or sys.exit(__doc__)


def install_with_counters(folder: Path) -> Path:
    """Builds as a user would. Any other way gives the functions other names than theirs have."""
    project, installed = folder / "project", folder / "installed"
    shutil.copytree(ROOT, project, ignore=shutil.ignore_patterns(".*", "target", "dist", "*.so"))
    settings = project / "pyproject.toml"
    counting = f"-Cprofile-generate={(folder / 'counts').as_posix()}"
    settings.write_text(settings.read_text().replace(f"-Cprofile-use={PROFILE}", counting))
    pip = [sys.executable, "-m", "pip", "install", "--quiet", "--no-deps"]
    subprocess.run([*pip, "--target", installed, project], check=True)
    return installed


def train(installed: Path) -> None:
    """The pinned calls are varied and mostly small. The benchmarks' own payloads are large."""
    sys.path[:0] = [str(installed), str(ROOT / "benches")]
    from tests.core import outputs
    from tests.golden import digests, lifelike

    import payloads
    from snugjson import Policy, _native, compact_json, trim_request

    large = payloads.generated()
    for skipped in range(_native.skip_widths(0)):
        _native.skip_widths(skipped)
        for _, call in digests.calls():
            call()
        for case in map(lifelike.call, range(digests.LIFELIKE_CALLS)):
            compact_json(case.text, 4000, case.query)
        for log in (outputs.actions_job, outputs.travis_job, outputs.shell_run):
            for budget in BUDGETS:
                compact_json(
                    "\n".join(log(outputs.chatter(budget, 2000))), budget, "Why did it fail?"
                )
        for payload in large:
            text = payload.data.decode()
            for budget in BUDGETS:
                compact_json(payload.data, budget, payload.queries[0])
            result = json.loads(text) if payload.is_json else {"output": text}
            as_text = {"messages": [{"role": "tool", "content": text}]}
            as_object = {"contents": [{"parts": [{"functionResponse": {"response": result}}]}]}
            for body in (as_text, as_object):
                trim_request(json.dumps(body).encode(), Policy())


def main() -> None:
    profdata = find_profdata()
    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(temporary)
        # The counts are written when the process ends.
        trainer = get_context("spawn").Process(target=train, args=[install_with_counters(folder)])
        trainer.start()
        trainer.join()
        if trainer.exitcode:
            sys.exit("the training failed")
        # A function that never ran is left out, or it would be compiled for size.
        merge = [profdata, "merge", "--sparse", "--output", ROOT / PROFILE, folder / "counts"]
        subprocess.run(merge, check=True)


if __name__ == "__main__":
    main()
