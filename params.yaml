# Every setting of the workflow. Change one, run again, and compare with `dvc metrics diff`.
# The file is checked before any work starts: an unknown key or a value out of range stops the run.

corpus: sick  # sick, or what `dlstm init` sets: sample or own

# The weight of the subject/predicate/object component, from 0 to 1. 0 is the MaLSTM baseline and must stay.
alphas: [0.0, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 1.0]
starts: [pretrained, scratch]  # each α is trained from each of these
seeds: [1, 2, 3]
device: auto  # auto (CUDA if torch can use it), cpu or cuda

download:
  sts_years: [2012, 2013]  # the data of the 2013 task; 2014 and 2015 can be added
  timeout: 30  # seconds without an answer
  retries: 2  # further rounds over a file's URLs

parse:
  backend: spacy  # spacy, or stanza: the paper's Stanford parser today (`dlstm download --stanza`)
  spacy_model: en_core_web_lg
  stanza_package: default
  stanza_dir: null  # null is Stanza's own folder

embeddings:
  # source: spacy    name: a spaCy model with vectors
  # source: gensim   name: one of gensim's downloads; word2vec-google-news-300 is the paper's
  # source: file     name: a word2vec, GloVe or fastText file, best kept in vectors/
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

compare:
  resamples: 5000
  confidence: 0.95
  seed: 1

tables:
  drop_worst: 50  # the paper's check of how stable the metrics are

figures:
  dpi: 150
  curve_alphas: [0.2, 0.5]  # drawn beside MaLSTM in Fig 4
