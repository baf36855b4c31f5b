"""Run by Blender: imports a .glb, and writes each object's matrix and shape keys at some frames."""

import json
import sys
from pathlib import Path

import bpy
import numpy as np

np.bool = bool  # Debian 12's importer needs a name that its NumPy has dropped

source, output, *frames = sys.argv[sys.argv.index("--") + 1 :]
bpy.ops.wm.read_factory_settings(use_empty=True)
bpy.ops.import_scene.gltf(filepath=source)
found = {}
for frame in frames:
    bpy.context.scene.frame_set(int(frame))
    for each in bpy.data.objects:
        own = found.setdefault(each.name, {"matrices": [], "weights": []})
        own["matrices"].append([[*row] for row in each.matrix_world])
        if keys := getattr(each.data, "shape_keys", None):
            own["weights"].append([key.value for key in keys.key_blocks[1:]])
Path(output).write_text(json.dumps(found))
