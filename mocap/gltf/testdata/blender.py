"""Run by Blender with `-- IN.glb FRAME OUT.json`: writes where each bone is at FRAME, with Y up."""
import json
import sys

import bpy
import numpy

numpy.bool = numpy.bool_  # Blender 3.4's importer uses this name, which NumPy 1.24 lacks.


def positions(path: str, frame: int) -> dict[str, list[float]]:
    bpy.ops.wm.read_factory_settings(use_empty=True)
    bpy.context.scene.render.fps = 30
    bpy.ops.import_scene.gltf(filepath=path)
    bpy.context.scene.frame_set(frame)
    armature = next(o for o in bpy.data.objects if o.type == "ARMATURE")
    heads = {bone.name: armature.matrix_world @ bone.head for bone in armature.pose.bones}
    return {name: [p.x, p.z, -p.y] for name, p in heads.items()}


source, number, target = sys.argv[-3:]
with open(target, "w") as out:
    json.dump(positions(source, int(number)), out)
