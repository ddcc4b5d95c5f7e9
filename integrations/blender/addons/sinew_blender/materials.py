"""Materials, as far as sinew knows them: a Principled BSDF's colour, roughness, metal and pictures."""

from __future__ import annotations

from pathlib import Path
from typing import Any

import bpy

from . import glb

PICTURE_TYPES = {b"\x89PN": "image/png", b"\xff\xd8\xff": "image/jpeg"}
EMISSION = "Emission Color" if bpy.app.version >= (4, 0, 0) else "Emission"
ALWAYS_HAS_NODES: bool = bpy.app.version >= (5, 0, 0)


def _shader(material: Any) -> Any:
    nodes = material.node_tree.nodes if (ALWAYS_HAS_NODES or material.use_nodes) and material.node_tree else ()
    return next((node for node in nodes if node.type == "BSDF_PRINCIPLED"), None)


def _image_behind(socket: Any) -> Any:
    pending = [link.from_node for link in socket.links]
    for node in pending:
        if node.type == "TEX_IMAGE":
            return node.image
        pending.extend(link.from_node for each in node.inputs for link in each.links if link.from_node not in pending)
    return None


class MaterialWriter:
    def __init__(self, out: glb.Writer, warnings: list[str]) -> None:
        self._out, self._warnings = out, warnings
        self._materials: dict[Any, int] = {}
        self._textures: dict[Any, int | None] = {}

    def by_name(self) -> dict[str, Any]:
        return {material.name: material for material in self._materials}

    def index_of(self, material: Any) -> int:
        if material not in self._materials:
            self._materials[material] = self._out.add("materials", self._record(material))
        return self._materials[material]

    def _add_texture(self, image: Any) -> int | None:
        path = Path(bpy.path.abspath(image.filepath, library=image.library))
        content = bytes(image.packed_file.data) if image.packed_file else path.read_bytes() if path.is_file() else b""
        if content[:3] not in PICTURE_TYPES:
            self._warnings.append(f"The image {image.name} is left out, as it is not saved as PNG or JPEG")
            return None
        picture = {"name": Path(image.name).stem, "mimeType": PICTURE_TYPES[content[:3]],
                   "bufferView": self._out.add_bytes(content)}
        return self._out.add("textures", {"source": self._out.add("images", picture)})

    def _texture(self, key: str, socket: Any) -> glb.Record:
        image = _image_behind(socket)
        if image and image not in self._textures:
            self._textures[image] = self._add_texture(image)
        return {} if self._textures.get(image) is None else {key: {"index": self._textures[image]}}

    def _record(self, material: Any) -> glb.Record:
        shader = _shader(material)
        record: glb.Record = {"name": material.name}
        colour, metal, roughness = list(material.diffuse_color), material.metallic, material.roughness
        picture: glb.Record = {}
        if shader:
            inputs = shader.inputs
            picture = self._texture("baseColorTexture", inputs["Base Color"])
            colour = [1, 1, 1, 1] if picture else list(inputs["Base Color"].default_value)
            colour[3] = inputs["Alpha"].default_value
            metal, roughness = inputs["Metallic"].default_value, inputs["Roughness"].default_value
            record.update(self._texture("normalTexture", inputs["Normal"]))
            record.update(self._texture("emissiveTexture", inputs[EMISSION]))
            glow = (1, 1, 1) if "emissiveTexture" in record else inputs[EMISSION].default_value[:3]
            record["emissiveFactor"] = [min(part * inputs["Emission Strength"].default_value, 1) for part in glow]
        surface = {"baseColorFactor": colour, "metallicFactor": metal, "roughnessFactor": roughness, **picture}
        return {**record, "pbrMetallicRoughness": surface, "alphaMode": "BLEND" if colour[3] < 1 else "OPAQUE"}


class MaterialReader:
    """A material that was sent comes back as itself."""

    def __init__(self, file: glb.Reader, sent: dict[str, Any]) -> None:
        self._file, self._sent = file, sent
        self._materials: dict[int, Any] = {}
        self._images: dict[int, Any] = {}

    def material(self, index: int) -> Any:
        if index not in self._materials:
            record = self._file.tree["materials"][index]
            self._materials[index] = self._sent.get(record.get("name", "")) or self._make(record)
        return self._materials[index]

    def _image(self, use: glb.Record | None) -> Any:
        index = self._file.tree["textures"][use["index"]].get("source") if use else None
        record = {} if index is None else self._file.tree["images"][index]
        if "bufferView" not in record:
            return None
        if index not in self._images:
            content = bytes(self._file.bytes_of(record["bufferView"]))
            image = self._images[index] = bpy.data.images.new(record.get("name", "Image"), 1, 1)
            image.pack(data=content, data_len=len(content))
            image.source = "FILE"
        return self._images[index]

    def _make(self, record: glb.Record) -> Any:
        surface = record.get("pbrMetallicRoughness", {})
        material = bpy.data.materials.new(record.get("name", "Material"))
        if not ALWAYS_HAS_NODES:
            material.use_nodes = True
        tree, shader = material.node_tree, _shader(material)
        inputs = shader.inputs
        material.diffuse_color = inputs["Base Color"].default_value = surface.get("baseColorFactor", (1, 1, 1, 1))
        material.metallic = inputs["Metallic"].default_value = surface.get("metallicFactor", 1)
        material.roughness = inputs["Roughness"].default_value = surface.get("roughnessFactor", 1)
        inputs["Alpha"].default_value = material.diffuse_color[3] if record.get("alphaMode") == "BLEND" else 1
        inputs[EMISSION].default_value = (*record.get("emissiveFactor", (0, 0, 0)), 1)
        inputs["Emission Strength"].default_value = 1
        uses = {"Base Color": surface.get("baseColorTexture"), EMISSION: record.get("emissiveTexture"),
                "Normal": record.get("normalTexture")}
        for row, (name, use) in enumerate(uses.items()):
            image, socket = self._image(use), inputs[name]
            if not image:
                continue
            node = tree.nodes.new("ShaderNodeTexImage")
            node.image, node.location = image, (shader.location.x - 550, shader.location.y - 300 * row)
            if name == "Normal":
                image.colorspace_settings.is_data = True
                bumps = tree.nodes.new("ShaderNodeNormalMap")
                bumps.location = (shader.location.x - 230, shader.location.y - 300 * row)
                tree.links.new(bumps.outputs["Normal"], socket)
                socket = bumps.inputs["Color"]
            tree.links.new(node.outputs["Color"], socket)
        return material
