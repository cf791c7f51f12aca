"""Where the workflow keeps its files, relative to its folder. dvc.yaml says which stage writes each.

A stage's key counts only the names here that it uses, so a new path makes no other stage stale.
"""

from pathlib import Path

PARAMS = Path("params.yaml")
SOURCE = Path("src")
SHIPPED = SOURCE / "dlstm/shipped"
SHIPPED_GENERAL = SOURCE / "dlstm/shipped/general"
SHIPPED_WORDWISE = SOURCE / "dlstm/shipped/wordwise"
PINS = Path("constraints.txt")
WORKFLOW = Path("workflow")
LAUNCHER = WORKFLOW / "launch"
SCRIPTS = WORKFLOW / "scripts"
KEYS = WORKFLOW / "keys"
SIAMESE_KEYS = KEYS / "siamese"
ALIGNMENT_KEYS = KEYS / "alignment"
ENCODER_KEYS = KEYS / "encoders"
ENCODERS = SOURCE / "dlstm/siamese/encoders"
PYTHON = Path(".dlstm-python")

DATA = Path("data")
ENVIRONMENT = DATA / "environment"
KEY_HASHES = DATA / "key_hashes.json"
SOURCES = DATA / "sources"
WATCHED = DATA / "watched"
RAW_RELATEDNESS = DATA / "raw/relatedness"
PAIRS = DATA / "pairs"
SCORE_RANGE = PAIRS / "score_range.json"
PARSES = DATA / "parses.parquet"
WORD_VECTORS = DATA / "word_vectors.safetensors"
PREDICTIONS = DATA / "predictions"
SWEEP_PREDICTIONS = PREDICTIONS / "sweep.parquet"
EXPORTED_PREDICTIONS = PREDICTIONS / "exported.parquet"
TEST_SETS = DATA / "test_sets"
TEST_SET_NAMES = TEST_SETS / "names.json"
ENCODED_TEST_SETS = DATA / "encoded_test_sets"
VARIANT_PAIRS = DATA / "variant_pairs.csv"

MODELS = Path("models")
RELATEDNESS = MODELS / "relatedness"
SWEEP = RELATEDNESS / "sweep"
TUNED = MODELS / "tuned/network"
TUNED_HEADS = MODELS / "tuned/heads"
EXPORT = MODELS / "export"
RECIPES = MODELS / "variant_training/recipes"
VARIANT_FOLDERS = MODELS / "variants"

RAW_ISTS = DATA / "raw/ists"
ISTS = DATA / "ists"
ISTS_PARSES = ISTS / "parses.parquet"
ALIGN_VECTORS = ISTS / "align_vectors.safetensors"
JOINT_VECTORS = ISTS / "joint_vectors.safetensors"
ISTS_CHUNKED = ISTS / "chunked"
ISTS_PREDICTIONS = ISTS / "predictions"
BEST_PREDICTIONS = ISTS / "best_predictions"
ISTS_DEV_PREDICTIONS = ISTS / "dev_predictions"
BEST_DEV_PREDICTIONS = ISTS / "best_dev_predictions"

RESULTS = Path("results")
HEADLINE = RESULTS / "metrics.json"
SCORES = RESULTS / "scores.csv"
NUMBERS = RESULTS / "numbers.tex"
METRICS = RESULTS / "metrics"
PAIR_COUNTS = METRICS / "pairs.json"
PARSE_COUNTS = METRICS / "parse.json"
COVERAGE = METRICS / "embeddings.json"
CHOICE = METRICS / "choice.json"
SWEEP_SCORES = METRICS / "sweep.json"
SWEEP_CURVES = METRICS / "sweep-curves.csv"
TUNED_SCORES = METRICS / "tuned.json"
DEV_SCORES = METRICS / "dev.json"
VARIANT_SCORES = METRICS / "variants.json"
STUDY = METRICS / "study.json"
SET_SIZES = METRICS / "sets.json"
PEER_SCORES = METRICS / "peers.json"
ISTS_DEV_SCORES = METRICS / "ists-dev.json"
SIGNIFICANCE = METRICS / "significance.json"
WITHOUT_WORST = METRICS / "without-worst.json"
PAPER_EXAMPLES = METRICS / "examples.json"
CLAIMS = METRICS / "claims.json"
ISTS_COVERAGE = METRICS / "ists-embeddings.json"
ISTS_SCORES = METRICS / "ists.json"
ISTS_PAIR_COUNTS = METRICS / "ists-pairs.json"
ISTS_CHUNKING = METRICS / "ists-chunking.json"
ISTS_CONFUSION = METRICS / "ists-confusion.json"
ISTS_CURVES = METRICS / "ists-curves.json"
ISTS_CLAIMS = METRICS / "ists-claims.json"
PROVENANCE = RESULTS / "provenance.json"
EXPORTED = RESULTS / "exported.json"
CURVE_PLOTS = RESULTS / "plots/curves"
EXPORTED_PLOT = RESULTS / "plots/exported.csv"
ALPHA_PLOTS = RESULTS / "plots/alpha"
TABLES = RESULTS / "tables/dlstm"
FIGURES = RESULTS / "figures/dlstm"
ISTS_TABLES = RESULTS / "tables/iubc"
ISTS_FIGURES = RESULTS / "figures/iubc"
EXPERIMENT_TABLES = RESULTS / "tables/experiments"
EXPERIMENT_FIGURES = RESULTS / "figures/experiments"
REPORT = RESULTS / "report.html"

REFITTED = MODELS / "refitted"
REFITTED_WORDWISE = MODELS / "refitted_wordwise"
EVIDENCE = "evidence.safetensors"  # in that folder
CANDIDATES = MODELS / "candidates"
TUNED_CHOICE = METRICS / "tuned-choice.json"
SELECTION = METRICS / "selection.json"
MODEL_SCORES = METRICS / "models.json"
ERRORS = METRICS / "errors.json"
ANSWER_TABLES = RESULTS / "tables/answer"
ANSWER_FIGURES = RESULTS / "figures/answer"
OWN_KEYS = KEYS / "own"

EXTENSIONS = Path("extensions")
OPT_IN_SCRIPTS = ("ablations", "package", "transformer")  # folders under SCRIPTS
TRANSFORMER_PREDICTIONS = EXTENSIONS / "data/transformer.parquet"
CROSS_ENCODER_PREDICTIONS = EXTENSIONS / "data/cross_encoder.parquet"
ABLATION_PREDICTIONS = EXTENSIONS / "data/ablations.parquet"
EXTENSION_MODELS = EXTENSIONS / "models"
PRETRAINED_TRANSFORMER = EXTENSION_MODELS / "encoder"
TRANSFORMER_EXPORT = EXTENSION_MODELS / "transformer"
NETWORK = "network"  # in the folder of a transformer's run
CONTAMINATED = EXTENSION_MODELS / "CONTAMINATED"
TO_SHIP = EXTENSION_MODELS / "to_ship"
EXTENSION_RESULTS = RESULTS / "extensions"
EXTENSION_HEADLINE = EXTENSION_RESULTS / "metrics.json"
TRANSFORMER_CHOICE = EXTENSION_RESULTS / "transformer-choice.json"
TRANSFORMER_SCORES = EXTENSION_RESULTS / "transformer.json"
ABLATIONS = EXTENSION_RESULTS / "ablations.json"
EXTENSION_TABLES = EXTENSION_RESULTS / "tables"
EXTENSION_FIGURES = EXTENSION_RESULTS / "figures"

RAW_GENERAL = EXTENSIONS / "data/general/raw"
BENCHMARK_PEERS = EXTENSIONS / "data/peers.safetensors"
LANGUAGE = EXTENSION_MODELS / "language"
SENTENCE_ENCODER = EXTENSION_MODELS / "pretrained/encoder"
NLI_MODEL = EXTENSION_MODELS / "pretrained/nli"
CROSS_ENCODER = EXTENSION_MODELS / "cross_encoder"
GENERAL_EDITS = EXTENSIONS / "data/general/edits.parquet"
GENERAL_NETWORKS = EXTENSION_MODELS / "general_networks/final"
GENERAL_TRIAL = EXTENSION_MODELS / "general_networks/without_dev"
WORDWISE_LABELS = EXTENSION_MODELS / "wordwise_labels"
WORDWISE_LABELS_DEV = EXTENSION_RESULTS / "wordwise-labels-dev.json"
EXPLAINER_SCORES = EXTENSION_RESULTS / "explainer.json"
RAW_LISTS = EXTENSIONS / DATA / "lists"
GENERAL_COUNTS = EXTENSION_RESULTS / "general-pairs.json"
GENERAL_DEV = EXTENSION_RESULTS / "general-dev.json"
CROSS_ENCODER_SCORES = EXTENSION_RESULTS / "cross-encoder.json"
BENCHMARK = EXTENSION_RESULTS / "benchmark.json"
SPEEDS = Path("benchmarks/inference.json")


def key(script: Path) -> Path:
    return KEYS / script.relative_to(SCRIPTS).with_suffix(".txt")


def pairs(split: str) -> Path:
    return PAIRS / f"{split}.parquet"


def encoded(split: str) -> Path:
    return DATA / f"encoded/{split}.safetensors"


def start(name: str, alpha: float | str) -> Path:
    """The weights that training starts from: `scratch` or `pretrained`."""
    return RELATEDNESS / f"{name}/{alpha}.safetensors"


def chosen(model: str) -> Path:
    return RELATEDNESS / f"{model}.safetensors"


def svms(model: str) -> Path:
    return MODELS / f"entailment/{model}.safetensors"


def predictions(part: str, group: str) -> Path:
    """`part` is `dev`, or `test` for every other set. A group is the systems of one stage."""
    return PREDICTIONS / f"{part}/{group}.parquet"


def test_set(name: str) -> Path:
    return TEST_SETS / f"{name}.parquet"


def encoded_set(name: str) -> Path:
    """Of `dev`, `test`, or one of `test_sets`."""
    return encoded(name) if name in ("dev", "test") else ENCODED_TEST_SETS / f"{name}.safetensors"


def recipes(kind: str) -> Path:
    """Of the `variants`, or of the opt-in `ablations`."""
    return RECIPES if kind == "variants" else EXTENSION_MODELS / kind / "recipes"


def variant_run(kind: str, name: str) -> Path:
    return recipes(kind).parent / "runs" / name


def entailment_scores(model: str) -> Path:
    return METRICS / f"entailment-{model}.json"


def ists_pairs(split: str, dataset: str) -> Path:
    """`train`, `test`, `inputs`, the test pairs without their links, or `fit` or `dev`, two parts of `train`."""
    return ISTS / f"{split}/{dataset}.json"


def chunked(split: str, dataset: str) -> Path:
    return ISTS_CHUNKED / f"{dataset}/{split}.json"


def aligned(dataset: str, name: str) -> Path:
    return ISTS / f"aligned/{dataset}/{name}.json"


def fold_curves(cell: str) -> Path:
    return ISTS / f"curves/{cell}.json"


def joint(dataset: str, run: str) -> Path:
    return MODELS / f"ists/joint/{dataset}/{run}.safetensors"


def best(seed: int) -> Path:
    return MODELS / f"ists/best/{seed}"


def best_control(seed: int) -> Path:
    return MODELS / f"ists/control/{seed}.safetensors"


def best_chunks(dataset: str, seed: int) -> Path:
    return BEST_PREDICTIONS / f"{dataset}/chunks.{seed}.json"


def transformer_run(alpha: float | str, seed: int) -> Path:
    return EXTENSION_MODELS / f"runs/{alpha}-{seed}"


def transformer_head(alpha: float | str, seed: int) -> Path:
    return EXTENSION_MODELS / f"heads/{alpha}-{seed}"


def general_pairs(split: str) -> Path:
    """A folder with a file for each corpus."""
    return EXTENSIONS / f"data/general/{split}"


def wordwise_encoder(name: str) -> Path:
    """Of `wordwise` or `multilingual`, like the next four."""
    return EXTENSION_MODELS / f"{name}_parts/encoder"


def wordwise_adapter(name: str) -> Path:
    return EXTENSION_MODELS / f"{name}_parts/adapter.safetensors"


def wordwise_networks(name: str) -> Path:
    return EXTENSION_MODELS / f"{name}_parts/networks"


def wordwise_dev(name: str) -> Path:
    return EXTENSION_RESULTS / f"{name}-dev.json"


def packaged(name: str) -> Path:
    """The folder of a model that the package ships."""
    return EXTENSION_MODELS / name


def explainer(split: str) -> Path:
    return EXTENSION_MODELS / "explainers" / split
