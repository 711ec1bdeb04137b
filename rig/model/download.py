"""Download the first of several models that the hub will give, and print its name."""

import sys
from pathlib import Path

from huggingface_hub import snapshot_download

FILES = ["config.json", "tokenizer.json", "tokenizer_config.json", "chat_template.jinja", "model*.safetensors"]


def main(folder: Path, names: list[str]) -> None:
    for name in names:
        try:
            snapshot_download(name, local_dir=folder / name, allow_patterns=FILES)
        except Exception as error:  # noqa: BLE001 - the hub's and its HTTP library's errors share no base
            print(f"{name} is not available: {' '.join(str(error).split())[:120]}", file=sys.stderr)
            continue
        if any((folder / name).glob("model*.safetensors")):
            print(name)
            return
        print(f"{name} has no safetensors weights", file=sys.stderr)
    sys.exit("no model could be downloaded; check the network, or set MODEL to another")


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2:])
