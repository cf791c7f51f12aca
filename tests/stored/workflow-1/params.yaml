# Every setting of the workflow. Change one, run again, and compare with `dvc metrics diff`.
# The file is checked before any work starts: an unknown key or a value out of range stops the run.

corpus: own   # sick, or what `dlstm init` sets: sample, own or own_alignments

# The weight of the subject/predicate/object component, from 0 to 1. 0 is the MaLSTM baseline and must stay.
alphas: [0.0, 0.5]
starts: [scratch]              # each α is trained from each of these
seeds: [1]
encoder: lstm  # or gru, bilstm, tree, or one that you add: docs/experiments.md
encoders:  # the settings that an encoder has of its own
  tree: {label_size: 0}  # above 0, each word also brings a learned vector for its dependency label
metric: pearson  # or spearman: what chooses epochs, α and models, and ranks the variants

# Each variant is one stage, and is compared with its base on the development pairs: docs/experiments.md
#   wide: {initialize: {hidden_size: 100}}
#   slow: {base: tuned, tuned: {training: {learning_rate: 1e-3}}}
variants: {}
peers: []  # further rows in the tables, such as hf:sentence-transformers/all-MiniLM-L6-v2
# Only the CPU gives the same bytes everywhere. So with auto, the small networks take a GPU only in a
# cluster job that was given one, and the transformer wherever there is one.
device: auto  # auto, cpu or cuda

download:
  sts_years: []            # the data of the 2013 task; 2014 and 2015 can be added
  timeout: 30  # seconds without an answer
  retries: 2  # further rounds over a file's URLs

own:  # your own pairs; `dlstm init DIR --data FILE` fills this in
  train: inputs/pairs.csv # a file or a list of files, in inputs/ or anywhere else
  dev: null  # null takes dev_share of the training pairs, unless a split column marks some
  test: null
  first: null  # columns, by name or by number in quotes; null finds them by their usual names
  second: null
  score: null
  label: null
  split: null
  header: null
  delimiter: null
  sheet: null
  score_range: null  # [lowest, highest]; null is the range of your scores
  dev_share: 0.15
  test_share: 0.15
  seed: 1

parse:
  backend: spacy  # spacy, or stanza: the paper's Stanford parser today (`dlstm download --stanza`)
  spacy_model: en_core_web_lg
  stanza_package: default
  stanza_dir: null  # null is Stanza's own folder

embeddings:
  # source: spacy    name: a spaCy model with vectors
  # source: gensim   name: one of gensim's downloads; word2vec-google-news-300 is the paper's
  # source: file     name: a word2vec, GloVe or fastText file, anywhere; Git ignores vectors/
  source: spacy
  name: en_core_web_lg
  length: 1.0  # each vector is scaled to this length; null keeps it as it is

initialize:
  hidden_size: 50
  init_std: 0.02
  forget_bias: 2.5

pretrain:  # the keys are those of `train`; the last epoch is kept
  epochs: 20
  batch_size: 32
  optimizer: adadelta
  learning_rate: 1.0
  rho: 0.9
  epsilon: 1e-6
  clip_norm: 1.0
  weight_decay: 0.0
  dropout: 0.0
  averaging: 0.0

train:
  epochs: 70  # the best of them on the development set is kept
  batch_size: 32
  optimizer: adadelta  # adadelta or adam
  learning_rate: 1.0
  rho: 0.9  # Adadelta's decay
  epsilon: 1e-6
  clip_norm: 1.0  # a longer gradient is scaled down to this length
  # The paper uses none of the following.
  weight_decay: 0.0  # decoupled, as in AdamW
  dropout: 0.0  # on the word vectors
  averaging: 0.0  # decay per epoch of a moving average of the weights

entailment:  # the SVM's grid, searched on the development set
  c: [1, 4, 16]
  gamma: [1, 4, 8]  # times 1 / features, on standardised features
  max_pairs: 5000  # it learns from a draw of this many at most: its time grows with their square

tuned:  # the same network with a better recipe
  alpha: 0.35
  vector_scale: 2.0  # on top of embeddings.length
  calibration_bins: 15  # of a rising curve fitted on the development set; 0 turns it off
  network:
    hidden_size: 50
    init_std: 0.02
    forget_bias: 5.0
  training:  # the keys of `train`
    epochs: 90
    batch_size: 32
    optimizer: adam
    learning_rate: 3e-3
    epsilon: 1e-8
    clip_norm: 1.0
    weight_decay: 0.3
    dropout: 0.15
    averaging: 0.95

head:  # the entailment classifier of `tuned`
  folds: 5  # the trees learn from the other two learners' held-out predictions
  lexicon_c: 0.3  # inverse regularisation of the model over words
  perceptron: {hidden_size: 128, epochs: 25, learning_rate: 2e-3, dropout: 0.25}
  trees: {rounds: 200, leaves: 8, learning_rate: 0.04, min_leaf: 20, feature_share: 0.3}

select:  # only in a folder for your own pairs: the best of these on the development pairs is exported
  models: [general, refitted, tuned]  # and transformer or wordwise, after `dlstm init . --refresh`
  alphas: [0.0, 1.0]  # `tuned` tries these beside tuned.alpha

refit:  # of `general`, to your own pairs
  epochs: 8
  learning_rate: 1e-3


compare:
  resamples: 5000
  confidence: 0.95
  seed: 1
  drop_worst: 50  # the paper's check of how stable the metrics are

figures:
  dpi: 150
  curve_alphas: [0.2, 0.5]  # drawn beside MaLSTM in Fig 4

