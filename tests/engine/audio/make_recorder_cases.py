#!/usr/bin/env python3
"""Write small recordings and tables in the ways of field recorders and other tools, plus manifest.tsv.

Usage: make_recorder_cases.py DIR

Run the manifest's commands inside DIR. Needs the ffmpeg program.
"""

import math
import struct
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple


class Case(NamedTuple):
    file: str
    content: bytes
    command: str  # {} stands for the file
    right: str


def tone(hz: float, frames: int, rate: float, order: str = "<") -> bytes:
    """A 16-bit sine at half of full scale (-6.02 dBFS)."""
    values = (round(16384 * math.sin(2 * math.pi * hz * i / rate)) for i in range(frames))
    return struct.pack(f"{order}{frames}h", *values)


def burst(at: float, seconds: float, rate: int = 48000) -> bytes:
    """Silence with 10 ms of 3 kHz centred on the given time."""
    sound = tone(3000, rate // 100, rate)
    return (bytes(2 * round((at - 0.005) * rate)) + sound).ljust(2 * round(seconds * rate), b"\0")


def chunk(name: bytes, body: bytes, order: str = "<") -> bytes:
    return name + struct.pack(f"{order}I", len(body)) + body + bytes(len(body) % 2)


def wav(rate: int, audio: bytes, before: bytes = b"", after: bytes = b"") -> bytes:
    header = chunk(b"fmt ", struct.pack("<HHIIHH", 1, 1, rate, 2 * rate, 2, 16))
    return chunk(b"RIFF", b"WAVE" + header + before + chunk(b"data", audio) + after)


def ffmpeg(options: str, *sources: bytes) -> bytes:
    """Run ffmpeg; the options name the sources as in0, in1 and so on."""
    with tempfile.TemporaryDirectory() as folder:
        for number, source in enumerate(sources):
            Path(folder, f"in{number}").write_bytes(source)
        command = ["ffmpeg", "-nostdin", "-v", "error", *options.split(), "-threads", "1", "-bitexact", "out"]
        subprocess.run(command, cwd=folder, check=True)
        return Path(folder, "out").read_bytes()


def table(*rows: str) -> bytes:
    return "".join(row + "\n" for row in rows).encode()


def picture(seconds: int) -> str:
    return f"-f lavfi -i color=gray:size=32x32:rate=5:duration={seconds}"


def bext(date: str, time: str, samples: int) -> bytes:
    body = bytes(320) + date.encode() + time.encode() + struct.pack("<QH", samples, 1)
    return chunk(b"bext", body.ljust(602, b"\0"))


def wamd(*items: tuple[int, bytes]) -> bytes:
    fields = ((0, struct.pack("<H", 1)), *items)
    return chunk(b"wamd", b"".join(struct.pack("<HI", key, len(value)) + value for key, value in fields))


INFO = "hopscope info {}"
LABELS = "hopscope labels {} -o out.csv --format csv"
FIND_BURST = "hopscope measure {} --size 512 --hop 8"
SHORT = tone(1000, 4800, 48000)


def time_expanded() -> Iterator[Case]:
    guano = chunk(b"guan", table("GUANO|Version: 1.0", "TE: 10", "Samplerate: 384000", "Length: 0.1"))
    yield Case("bat_te10.wav", wav(38400, tone(4500, 38400, 38400), after=guano), "hopscope measure {}",
               "peak at 45000 Hz and length 0.1 s")


def triggered_audiomoth() -> Iterator[Case]:
    # A marker fills one 512-byte block of the file. Its first 32 samples spell a count in binary as +1 and -1,
    # lowest bit first, and it stands for that many blocks of 256 silent samples.
    comment = b"Recorded at 22:00:00 01/06/2024 (UTC) by AudioMoth 0000000000000000. Amplitude threshold was 4%."
    tags = chunk(b"LIST", b"INFO" + chunk(b"ICMT", comment.ljust(448, b"\0")))  # The audio starts at byte 512.
    blocks = 375  # 2 s
    marker = struct.pack("<32h", *(1 if blocks >> bit & 1 else -1 for bit in range(32))).ljust(512, b"\0")
    lead = 94 * 256
    resumes = (lead + 256 * blocks) / 48000
    audio = bytes(2 * lead) + marker + burst(3 - resumes, 4 - resumes)
    yield Case("20240601_220000T.WAV", wav(48000, audio, before=tags), FIND_BURST,
               "4.0 s long with the burst at 3.000 s and a gap")


def duty_cycled_harp() -> Iterator[Case]:
    # 56 bytes about the deployment, then 32 for each stretch: its start, place and length in the file, and rate.
    rate, audio = 10000, tone(1000, 10000, 10000)
    body = struct.pack("<B10s4s4s8sB8sHiih8x", 1, b"", b"", b"", b"", 1, b"", 2, 0, 0, 0)
    first = 36 + 8 + len(body) + 2 * 32 + 8
    for n, minute in enumerate((0, 5)):
        body += struct.pack("<6BH4IB7x", 24, 6, 1, 12, minute, 0, 0, first + n * len(audio), len(audio), 40, rate, 1)
    right = "start 2024-06-01T12:00:00; the second half starts at 12:05:00, after a gap"
    yield Case("duty_cycle.x.wav", wav(rate, 2 * audio, before=chunk(b"harp", body)), INFO, right)

    # Version 2 ends each of the three parts with a float for each channel.
    longer = b"".join(part + bytes(4) for part in (b"\2" + body[1:56], body[56:88], body[88:]))
    yield Case("version_2.x.wav", wav(rate, 2 * audio, before=chunk(b"harp", longer)), INFO, right)


def bext_timeline_position() -> Iterator[Case]:
    yield Case("daw_export.wav", wav(48000, SHORT, before=bext("2024-06-01", "15:30:00", 3600 * 48000)), INFO,
               "start_time 2024-06-01T15:30:00; 01:00:00 is a place on the editor's timeline")


def recorder_start_times() -> Iterator[Case]:
    comment = b"Recorded at 05:00:00 01/06/2024 (UTC) by AudioMoth 0000000000000000 at gain setting 2.\0"
    tags = chunk(b"LIST", b"INFO" + chunk(b"ICMT", comment))
    right = "start_time 2024-06-01T05:00:00"
    yield Case("audiomoth_comment.wav", wav(48000, SHORT, before=tags), INFO, right)
    yield Case("wamd_only.wav", wav(48000, SHORT, after=wamd((5, b"2024-06-01 05:00:00+01:00"))), INFO, right)


def cue_markers() -> Iterator[Case]:
    points = b"".join(struct.pack("<II4sIII", n, at, b"data", 0, 0, at) for n, at in ((1, 12000), (2, 24000)))
    names = chunk(b"labl", struct.pack("<I", 1) + b"point\0") + chunk(b"labl", struct.pack("<I", 2) + b"region\0")
    span = chunk(b"ltxt", struct.pack("<II4s8x", 2, 12000, b"rgn "))
    after = chunk(b"cue ", struct.pack("<I", 2) + points) + chunk(b"LIST", b"adtl" + names + span)
    yield Case("cues.wav", wav(48000, burst(0.25, 1), after=after), LABELS,
               "two labels: 'point' at 0.25 s and 'region' from 0.5 to 0.75 s")


def video_timing() -> Iterator[Case]:
    late = ffmpeg(f"{picture(4)} -itsoffset 2 -i in0 -c:v mpeg4 -c:a aac -f mp4", wav(48000, burst(1, 2)))
    yield Case("audio_starts_late.mp4", late, FIND_BURST,
               "burst at 3.000 s of the video's time")
    gap = ffmpeg(r"-i in0 -af aselect=not(between(t\,1\,2)) -c:a flac -f matroska", wav(48000, burst(3, 4)))
    yield Case("timestamp_gap.mkv", gap, FIND_BURST, "4.0 s long with the burst at 3.000 s")


def several_tracks() -> Iterator[Case]:
    tracks = (wav(48000, tone(hz, 48000, 48000)) for hz in (1000, 5000))
    options = "-i in0 -i in1 -map 0 -map 1 -map 2 -c:v mpeg4 -c:a flac -disposition:a:0 0 -disposition:a:1 default"
    yield Case("two_tracks.mkv", ffmpeg(f"{picture(1)} {options} -f matroska", *tracks), "hopscope measure {}",
               "says that there are 2 audio tracks; track 2 (5000 Hz, marked default) can be reached")


def camera_mxf() -> Iterator[Case]:
    content = ffmpeg(f"{picture(1)} -i in0 -r 25 -c:a pcm_s16le -f mxf", wav(48000, burst(0.5, 1)))
    yield Case("camera.mxf", content, FIND_BURST, "burst at 0.500 s")


def damage_in_the_middle() -> Iterator[Case]:
    source = wav(48000, tone(1000, 144000, 48000) + burst(0.5, 1))
    for name, lost, options in (("hole_512.flac", 512, "-f flac"),
                                ("hole_512.ogg", 512, "-c:a libvorbis -page_duration 200000 -f ogg")):
        content = bytearray(ffmpeg(f"-i in0 {options}", source))
        middle = len(content) // 2
        content[middle:middle + lost] = bytes(lost)  # Sectors that a memory card lost.
        yield Case(name, bytes(content), FIND_BURST + " --freq 2500:3500 --time 2.5:",
                   "4.0 s long with the burst at 3.500 s, and a warning about the damage")


def fractional_rate() -> Iterator[Case]:
    fraction, exponent = math.frexp(2.5)
    common = struct.pack(">hIhHQ", 1, 8000, 16, 16382 + exponent, int(fraction * 2**64))
    body = b"AIFF" + chunk(b"COMM", common, ">") + chunk(b"SSND", bytes(8) + tone(1, 8000, 2.5, ">"), ">")
    yield Case("rate_2.5hz.aiff", chunk(b"FORM", body, ">"), "hopscope measure {}",
               "peak at 1.00 Hz and length 3200 s")


def birdnet_tables() -> Iterator[Case]:
    yield Case("combined.csv", table("Start (s),End (s),Scientific name,Common name,Confidence,File",
                                     "0.0,3.0,Turdus merula,Blackbird,0.9,/survey/a.wav",
                                     "3.0,6.0,Strix aluco,Tawny Owl,0.8,/survey/b.wav"),
               LABELS + " --recording b.wav", "one label: Tawny Owl, 3 to 6 s")
    yield Case("same_name.txt", table("Selection\tBegin Time (s)\tEnd Time (s)\tSpecies\tBegin Path\tFile Offset (s)",
                                      "1\t0\t3\tBlackbird\t/survey/north/20240601_050000.wav\t0",
                                      "2\t63\t66\tTawny Owl\t/survey/south/20240601_050000.wav\t3"),
               LABELS + " --recording /survey/south/20240601_050000.wav", "one label: Tawny Owl, 3 to 6 s")


def kaleidoscope_table() -> Iterator[Case]:
    yield Case("kaleidoscope.csv", table("INDIR,FOLDER,IN FILE,CHANNEL,OFFSET,DURATION,MANUAL ID",
                                         "/survey,north,a.wav,0,1.5,0.5,PIPPIP"),
               LABELS, "one label: PIPPIP, 1.5 to 2.0 s")


def sonic_visualiser_layers() -> Iterator[Case]:
    yield Case("sv_notes.csv", table("0.5,440,0.25", "1.0,660,0.5"), LABELS,
               "0.5 to 0.75 s and 1.0 to 1.5 s (time, value, duration), or a message that the columns are ambiguous")
    yield Case("sv_regions.csv", table("TIME,VALUE,DURATION,LABEL", "0.5,440,0.25,a", "1.0,660,0.5,b"), LABELS,
               "'a' from 0.5 to 0.75 s and 'b' from 1.0 to 1.5 s")
    yield Case("sv_boxes.csv", table("START,END,EXTENT START,EXTENT END,LABEL", "0.5,1.5,2000,4000,wren"), LABELS,
               "'wren' from 0.5 to 1.5 s and 2000 to 4000 Hz")


def seconds_columns() -> Iterator[Case]:
    yield Case("start_seconds.csv", table("start_seconds,stop_seconds,name,score", "0.5,0.75,call,0.9"), LABELS,
               "'call' from 0.5 to 0.75 s, with score as an extra column")


def units_in_headers() -> Iterator[Case]:
    yield Case("milliseconds.csv", table("start_ms,end_ms,low (kHz),high (kHz),label", "1500,2500,2,4.5,a"), LABELS,
               "'a' from 1.5 to 2.5 s and 2000 to 4500 Hz")


def space_separated() -> Iterator[Case]:
    yield Case("chords.lab", table("0.000 2.500 N", "2.500 4.000 E:min"), LABELS,
               "'N' from 0 to 2.5 s and 'E:min' from 2.5 to 4 s")


GROUPS: tuple[Callable[[], Iterator[Case]], ...] = (
    time_expanded, triggered_audiomoth, duty_cycled_harp, bext_timeline_position, recorder_start_times, cue_markers,
    video_timing, several_tracks, camera_mxf, damage_in_the_middle, fractional_rate, birdnet_tables,
    kaleidoscope_table, sonic_visualiser_layers, seconds_columns, units_in_headers, space_separated,
)


def main() -> None:
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    folder = Path(sys.argv[1])
    folder.mkdir(parents=True, exist_ok=True)
    rows = ["file\tcommand\tright_result"]
    for group in GROUPS:
        for case in group():
            (folder / case.file).write_bytes(case.content)
            rows.append("\t".join((case.file, case.command.format(case.file), case.right)))
    (folder / "manifest.tsv").write_bytes(table(*rows))


if __name__ == "__main__":
    main()
