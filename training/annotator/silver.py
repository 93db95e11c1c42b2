"""Label corpus text with the teacher: `python -m training.annotator.silver`.

Each numbered part is a seeded sample of its own, and a finished one is never made again.
"""

import lzma
import random
from pathlib import Path

import numpy as np
import polars as pl
import torch

from lexdim.annotate.tokenizer import tokenize
from training.annotator.teacher import Teacher, teacher_file
from training.corpus import training_files
from training.folders import SEED, finished, whole_or_not, work_file

PART_WORDS = 100_000
PARTS = 100
LABELLED_PARTS = (*range(27), *range(50, 58))  # each takes a core about a minute
# Shares favour the varied, adjective-rich genres that users bring and the corpus is short of.
GENRE_SHARES = {
    "fiction": 22,
    "encyclopedic": 14,
    "magazine": 16,
    "talk": 12,
    "nonfiction": 7,
    "travel": 7,
    "academic": 6,
    "speeches": 5,
    "textbooks": 4,
    "blogs": 4,
    "news": 2,
    "government": 1,
}


def sampled_paragraphs() -> pl.DataFrame:
    """Paragraphs for all the parts, with the part that each belongs to."""
    path = work_file("paragraphs.parquet", __file__, *training_files())
    if not path.exists():
        rng = random.Random(SEED)
        chosen = []
        for genre, share in GENRE_SHARES.items():
            paragraphs = [
                line
                for file in training_files()
                if file.name.startswith(genre)
                for line in lzma.decompress(file.read_bytes()).decode().split("\n")
                if len(line) > 15
            ]
            rng.shuffle(paragraphs)
            words = 0
            for paragraph in paragraphs:
                if (part := words * 100 // (share * PART_WORDS)) >= PARTS:
                    break
                chosen.append((part, paragraph))
                words += paragraph.count(" ") + 1
        pl.DataFrame(chosen, ["part", "text"], orient="row").write_parquet(path)
    return pl.read_parquet(path)


def _sentences(paragraphs: pl.Series) -> list[tuple[str, list[str]]]:
    text = "\n".join(paragraphs)
    spans = tokenize(text, lines=True)
    groups = np.split(np.c_[spans.start, spans.end], np.flatnonzero(spans.opens_sentence)[1:])
    return [
        (text[group[0, 0] : group[-1, 1]], [text[start:end] for start, end in group.tolist()])
        for group in groups
    ]


@torch.inference_mode()
def _label(teacher: Teacher, paragraphs: pl.Series) -> pl.DataFrame:
    texts, sentences = zip(*_sentences(paragraphs), strict=True)
    rows = []
    for batch in teacher.batches(list(sentences), 1200, random.Random(SEED)):
        scores = teacher([sentences[i] for i in batch])
        best = {name: score.argmax(-1).tolist() for name, score in scores.items()}
        for row, index in enumerate(batch):
            length = len(sentences[index])
            rows.append({"text": texts[index]} | {name: best[name][row][:length] for name in best})
    return pl.DataFrame(rows)


def _teacher() -> Path:
    return finished(teacher_file(), "training.annotator.teacher")


def silver_files() -> dict[int, Path]:
    inputs = __file__, _teacher(), *training_files()
    return {part: work_file(f"silver-{part:03}.parquet", *inputs) for part in LABELLED_PARTS}


def main() -> None:
    torch.set_num_threads(1)
    paragraphs = sampled_paragraphs()
    teacher = Teacher()
    teacher.load_state_dict(torch.load(_teacher()))
    teacher.eval().bfloat16()
    for part, path in silver_files().items():
        if not path.exists():
            with whole_or_not(path) as unfinished:
                _label(teacher, paragraphs.filter(part=part)["text"]).write_parquet(unfinished)
            print("part", part, flush=True)


if __name__ == "__main__":
    main()
