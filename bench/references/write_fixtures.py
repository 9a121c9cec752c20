"""Writes what the Python implementations give, for tests/integration/references.test.ts to compare with.

    pip install sentence-transformers onnxruntime model2vec
    python bench/references/write_fixtures.py && npm run format
"""

import json
from importlib.metadata import version
from pathlib import Path

import numpy as np
import onnxruntime
from huggingface_hub import hf_hub_download
from model2vec import StaticModel
from sentence_transformers import CrossEncoder, SentenceTransformer
from tokenizers import Tokenizer, models, normalizers, pre_tokenizers, trainers

FOLDER = Path(__file__).parents[2] / "tests/integration/references"
LIBRARIES = ["sentence-transformers", "transformers", "torch", "onnxruntime", "model2vec", "tokenizers"]
CJK = "用户登录失败时重试请求。ログインに失敗しました。 로그인 실패"
TEXTS = [
    "export function Header() {\n\treturn <nav className=\"top-bar\">{links.map(renderLink)}</nav>;\n}",
    "def retry_request(url, attempts=3):\n    for n in range(attempts):\n        time.sleep(2 ** n)",
    "When a request fails, the client waits twice as long before each new attempt.",
    "The navigation bar at the top of each page links to the main sections.",
    "🚀🚀🚀🚀 Shipped the café's naïve RÉSUMÉ parser 🎉 and it works 👩‍💻, so the client is happy at last",
    CJK,
    "",
    " ".join(f"Step {n} retries the request and logs failure_{n * 7}." for n in range(60)),
]
QUERIES = ["how are failed requests retried", "update the top navigation"]


def rounded(rows):
    return np.asarray(rows, dtype=np.float64).round(4).tolist()


def quantised_vectors(name):
    tokenizer = Tokenizer.from_file(hf_hub_download(name, "tokenizer.json"))
    tokenizer.no_padding()
    tokenizer.enable_truncation(256)
    options = onnxruntime.SessionOptions()
    # Without this, processors with only AVX2 overflow their 16-bit sums and give other numbers.
    options.add_session_config_entry("session.x64quantprecision", "1")
    session = onnxruntime.InferenceSession(hf_hub_download(name, "onnx/model_quantized.onnx"), options)
    for text in map(tokenizer.encode, TEXTS):
        inputs = {"input_ids": text.ids, "token_type_ids": text.type_ids, "attention_mask": text.attention_mask}
        mean = session.run(None, {key: np.array([row]) for key, row in inputs.items()})[0][0].mean(axis=0)
        yield mean / np.linalg.norm(mean)


def static_vectors(name, model, trainer, splitter, dtype, is_mapped, max_length):
    """Has model2vec save a tiny random model, then load and run it."""
    tokenizer = Tokenizer(model)
    tokenizer.normalizer = normalizers.Lowercase()
    tokenizer.pre_tokenizer = splitter
    # Only the CJK text is left unknown. Where a text has unknown tokens and more than max_length in all,
    # versions differ: 0.13 counts them towards the limit, while 0.8 does not, and nor do we.
    tokenizer.train_from_iterator([text for text in TEXTS if text != CJK], trainer)
    size = tokenizer.get_vocab_size()
    random = np.random.default_rng(1)
    table = (random.uniform(-127, 127, (40 if is_mapped else size, 8))).astype(dtype)
    extras = {"weights": random.uniform(0.1, 1, size), "token_mapping": random.integers(0, 40, size)}
    made = StaticModel(table, tokenizer, normalize=True, max_length=max_length, **(extras if is_mapped else {}))
    made.save_pretrained(FOLDER / name)
    for unused in ["README.md", "modules.json"]:
        (FOLDER / name / unused).unlink(missing_ok=True)
    return rounded(StaticModel.from_pretrained(FOLDER / name).encode(TEXTS))


def static_models():
    common = {"vocab_size": 130, "special_tokens": ["[UNK]"], "show_progress": False}
    words, spaces = pre_tokenizers.BertPreTokenizer(), pre_tokenizers.Metaspace()
    word_piece = (models.WordPiece(unk_token="[UNK]"), trainers.WordPieceTrainer(**common), words)
    bpe = (models.BPE(unk_token="[UNK]"), trainers.BpeTrainer(**common), words)
    unigram = (models.Unigram(), trainers.UnigramTrainer(unk_token="[UNK]", **common), spaces)
    cases = {
        "wordpiece-f32": (*word_piece, np.float32, False, 512),
        "bpe-f16-mapped": (*bpe, np.float16, True, 24),
        "unigram-i8": (*unigram, np.int8, False, 64),
    }
    return {name: static_vectors(name, *case) for name, case in cases.items()}


embedder = SentenceTransformer("sentence-transformers/all-MiniLM-L6-v2", device="cpu")
reranker = CrossEncoder("cross-encoder/ms-marco-MiniLM-L6-v2", max_length=256, device="cpu")
fixture = {
    "versions": {name: version(name) for name in LIBRARIES},
    "texts": TEXTS,
    "sentenceTransformers": rounded(embedder.encode(TEXTS)),
    "onnxRuntime": rounded(list(quantised_vectors("Xenova/all-MiniLM-L6-v2"))),
    "crossEncoder": {query: rounded(reranker.predict([(query, text) for text in TEXTS])) for query in QUERIES},
    "model2vec": static_models(),
}
(FOLDER / "expected.json").write_text(json.dumps(fixture, ensure_ascii=False), encoding="utf8")
