"""Runs the model: from texts and words to unit vectors. Any thread may use an `Encoder`."""

import os
import threading
from collections import defaultdict
from collections.abc import Iterable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from functools import cached_property
from pathlib import Path

import numpy as np

from fuzzydesk.analysis.dictionary import is_real_word, real_words
from fuzzydesk.arrays import Floats
from fuzzydesk.meaning import model
from fuzzydesk.meaning.model import ModelError
from fuzzydesk.meaning.vectors import unit
from fuzzydesk.system.paths import file_state

# ONNX Runtime sends telemetry unless this is set before it loads.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"

_CACHED_QUERIES = 500
_CENTRE_WORDS = 96  # their mean has a cosine of 0.98 with that of all words


class Encoder:
    def __init__(self, folder: Path) -> None:
        try:
            import onnxruntime
            from tokenizers import Tokenizer, Truncation
        except ImportError as error:
            raise ModelError(f"The model's runtime cannot be loaded: {error}.") from None
        onnxruntime.disable_telemetry_events()  # Windows' own tracing ignores the variable
        tokenizer = Tokenizer.from_str(model.read(folder, model.TOKENIZER).decode())
        tokenizer.padding, tokenizer.truncation = None, Truncation(max_length=model.MAX_TOKENS)
        self._tokenizer = tokenizer.compile()
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1  # a thread for each text scales better
        options.enable_cpu_mem_arena = False  # it would keep its peak for good
        options.log_severity_level = 4
        weights = model.read(folder, model.WEIGHTS)
        try:
            self._session = onnxruntime.InferenceSession(weights, options, ["CPUExecutionProvider"])
        except Exception as error:  # its errors have no base class of their own
            raise ModelError(f"The model's runtime cannot be started: {error}.") from None
        self._session._model_bytes = None  # it keeps them only to try another provider

        self._queries: dict[str, Future[Floats]] = {}
        self._thread = ThreadPoolExecutor(1, "model")  # it starts with the first query

    def text(self, text: str) -> Floats:
        """Alone, as a quantised model's output depends a little on the rest of its batch."""
        return self._run([self._token_ids(text)])[0]

    def query(self, text: str) -> Floats:
        """Remembered, as queries repeat their words while they are typed."""
        return self._ask(text).result()

    def prepare(self, texts: Iterable[str]) -> None:
        """Starts on what `query` will be asked, so that the model runs beside the word search."""
        for text in texts:
            self._ask(text)

    def _ask(self, text: str) -> Future[Floats]:
        if (answer := self._queries.get(text)) is None:
            if len(self._queries) > _CACHED_QUERIES:
                self._queries.clear()
            answer = self._queries[text] = self._thread.submit(self.text, text)
        return answer

    def word(self, word: str) -> Floats:
        return unit(self.query(word) - self._centre)

    def words(self, words: Sequence[str]) -> Floats:
        """Less what all words have in common, which would make any two of them alike."""
        return unit(self._batched(words) - self._centre)

    def knows(self, word: str) -> bool:
        """In lower case. Of a rare name, a code or a typo, the model sees only the letters."""
        if not word.isalpha() or not word.isascii():
            return False
        return self.has_token(word) or is_real_word(word, [model.LANGUAGE])

    def has_token(self, word: str) -> bool:
        """Whether it is common enough for the model to read it whole, and not in pieces."""
        return self._tokenizer.token_to_id(word) is not None

    def known_words(self) -> list[str]:
        words = [*self._tokenizer.get_vocab(), *real_words(model.LANGUAGE)]
        return [word for word in words if word.isalpha() and word.isascii()]

    @cached_property
    def _centre(self) -> Floats:
        ids = np.linspace(0, self._tokenizer.get_vocab_size() - 1, 2 * _CENTRE_WORDS, dtype=int)
        tokens = map(self._tokenizer.id_to_token, ids.tolist())
        words = [it for it in tokens if it and len(it) > 3 and it.isalpha()]
        return self._batched(words[:_CENTRE_WORDS]).mean(axis=0)

    def _batched(self, texts: Sequence[str]) -> Floats:
        ids = list(map(self._token_ids, texts))
        by_length = defaultdict(list)
        for number, own in enumerate(ids):
            by_length[len(own)].append(number)
        vectors = np.empty((len(texts), model.DIMENSIONS), np.float32)
        for numbers in by_length.values():
            vectors[numbers] = self._run([ids[number] for number in numbers])
        return vectors

    def _token_ids(self, text: str) -> list[int]:
        return self._tokenizer.encode(text.encode("utf-8", "replace").decode()).ids

    def _run(self, rows: list[list[int]]) -> Floats:
        ids = np.array(rows, np.int64)
        masks = {"attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
        return unit(self._session.run(None, {"input_ids": ids, **masks})[0].mean(axis=1))


class LazyEncoder:
    """Loads the model when it is first needed, and after a failure only if its files change."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.problem = ""  # why the last try failed
        self._encoder: Encoder | None = None
        self._failed_at: object = None
        self._lock = threading.Lock()

    def get(self) -> Encoder | None:
        with self._lock:
            if not self._encoder and not self.has_failed():
                state = self._state()
                try:
                    self._encoder, self.problem = Encoder(self.folder), ""
                except ModelError as error:
                    self.problem, self._failed_at = str(error), state
        return self._encoder

    def warm_up(self) -> None:
        """In a thread: checksums and loading leave the interpreter free for much of their time."""
        threading.Thread(
            target=lambda: (it := self.get()) and it.word("word"), name="model"
        ).start()

    @property
    def is_loaded(self) -> bool:
        return self._encoder is not None

    def has_failed(self) -> bool:
        return bool(self.problem) and self._state() == self._failed_at

    def unload(self) -> None:
        self._encoder = None

    def _state(self) -> object:
        return [file_state(self.folder / file.name) for file in model.FILES]
