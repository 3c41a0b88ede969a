"""Opens the embedded model and every fixture with Python's safetensors."""

from pathlib import Path

import numpy as np
from safetensors import safe_open

root: Path = Path(__file__).resolve().parent.parent
paths: list[Path] = [root / "data/styles.safetensors", *sorted(root.glob("**/testdata/v*/*.safetensors"))]
assert len(paths) > 1, "there are no fixtures"
for path in paths:
    with safe_open(path, "numpy") as file:
        metadata: dict[str, str] = file.metadata()
        sound: list[bool] = [t.dtype == np.float32 and bool(np.isfinite(t).all()) for t in map(file.get_tensor, file.keys())]
    assert metadata["format"] == "mocap" and sound and all(sound), path
    print(f"{path.relative_to(root)}: {metadata['kind']}, version {metadata['version']}, {len(sound)} tensors")
