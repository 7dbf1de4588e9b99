"""Has an executable that counts what it runs read documents like people's own: train.py EXECUTABLE FOLDER"""

import os
import shlex
import subprocess
import sys
from pathlib import Path

import lessons

SAMPLES = Path(__file__).parents[2] / "fixtures" / "samples"
# A sample is tiny, so it is read more often, to weigh anything beside the long documents.
SAMPLE_ROUNDS = 2
DRAWN_PAGES = [1, 4, 8]
COMMANDS = [["read"], ["read"], ["read", "--format", "json"], ["chunk"]]


def main() -> None:
    executable, folder = sys.argv[1], Path(sys.argv[2])
    counts = f"{folder}/%c%m.profraw"
    # A worker gets no environment.
    worker = folder / "worker"
    worker.write_text(f'#!/bin/sh\nLLVM_PROFILE_FILE={shlex.quote(counts)} exec {shlex.quote(executable)} "$@"\n')
    worker.chmod(0o755)
    jobs = [(sample, command) for sample in sorted(SAMPLES.iterdir()) for command in COMMANDS * SAMPLE_ROUNDS]
    for name, content in lessons.all_from(SAMPLES):
        (folder / name).write_bytes(content)
        jobs += [(folder / name, command) for command in COMMANDS]
    jobs += [(folder / "book.pdf", ["render", "--page", str(page), "-o", os.devnull]) for page in DRAWN_PAGES]
    # Neither the builder's settings nor their OCR models may shape the training.
    settings = {"LLVM_PROFILE_FILE": counts, "XDG_DATA_HOME": str(folder)}
    for file, command in jobs:
        arguments = [executable, *command, str(file), "--worker", str(worker), "--allow-no-landlock"]
        done = subprocess.run(arguments, env=settings, capture_output=True)
        if done.returncode:
            sys.exit(f"The training could not {command[0]} {file.name}: {done.stderr.decode()}")


if __name__ == "__main__":
    main()
