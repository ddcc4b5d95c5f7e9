"""Reads videos and PNG frames through ffmpeg, as arrays by frame, row, column and colour."""

import json
import struct
import subprocess

import numpy as np
from harness import ProgramTest


def decode(width, height, *source, given=None):
    command = ["ffmpeg", "-loglevel", "error", *source, "-f", "rawvideo", "-pix_fmt", "rgb24", "-"]
    done = subprocess.run(command, input=given, capture_output=True, check=True)
    return np.frombuffer(done.stdout, np.uint8).reshape(-1, height, width, 3).astype(int)


class PictureTest(ProgramTest):
    def probe(self, name):
        done = self.run_program("ffprobe", "-count_frames", "-show_streams", "-of", "json", self.folder / name)
        (stream,) = json.loads(done.stdout)["streams"]
        return stream

    def video_frames(self, name):
        stream = self.probe(name)
        return decode(stream["width"], stream["height"], "-i", self.folder / name)

    def png_frames(self, folder):
        files = [content for _, content in sorted(self.files(folder).items())]
        return decode(*struct.unpack_from(">II", files[0], 16), "-f", "png_pipe", "-i", "-", given=b"".join(files))
