# Every setting of the workflow. Change one, run again, and compare with `dvc metrics diff`.
# The file is checked before any work starts: an unknown key or a value out of range stops the run.

corpus: sick  # sick, or what `dlstm init` sets: sample, own or own_alignments

# The weight of the subject/predicate/object component, from 0 to 1. 0 is the MaLSTM baseline and must stay.
alphas: [0.0, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 1.0]
starts: [pretrained, scratch]  # each α is trained from each of these
seeds: [1, 2, 3]
encoder: lstm  # or gru, bilstm, tree, or one that you add: docs/experiments.md
encoders:  # the settings that an encoder has of its own
  tree: {label_size: 0}  # above 0, each word also brings a learned vector for its dependency label
metric: pearson  # or spearman: what chooses epochs, α and models, and ranks the variants

# Each variant is one stage, and is compared with its base on the development pairs: docs/experiments.md
#   wide: {initialize: {hidden_size: 100}}
#   slow: {base: tuned, tuned: {training: {learning_rate: 1e-3}}}
#   half: {train_share: 0.5}
variants: {}
peers: []  # further rows in the tables, such as hf:sentence-transformers/all-MiniLM-L6-v2
test_sets: []  # further sets to score every system on: sts2014, sts2015, sts2016, stsb, or a file of pairs
# Only the CPU gives the same bytes everywhere. So with auto, the small networks take a GPU only in a
# cluster job that was given one, and the transformer wherever there is one.
device: auto  # auto, cpu or cuda

download:
  sts_years: [2012, 2013]  # the data of the 2013 task; 2014 and 2015 can be added
  timeout: 30  # seconds without an answer
  retries: 2  # further rounds over a file's URLs

own:  # your own pairs; `dlstm init DIR --data FILE` fills this in
  train: null  # a file or a list of files, in inputs/ or anywhere else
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
  vector_scale: 3.0  # on top of embeddings.length. The authors' word2vec vectors have about this length

# The authors' schedule, shortened: learning_rate times epochs is theirs. docs/dlstm.md has it in full.
pretrain:  # the keys are those of `train`; the last epoch is kept
  epochs: 5
  batch_size: 32
  optimizer: adadelta
  learning_rate: 0.03
  rho: 0.95
  epsilon: 1e-6
  clip_norm: 1.0
  weight_decay: 0.0
  dropout: 0.0
  averaging: 0.0

train:
  epochs: 64  # the best of them on the development set is kept
  batch_size: 32
  optimizer: adadelta  # adadelta or adam
  learning_rate: 0.0275
  rho: 0.95  # Adadelta's decay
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
  models: [general, refitted, tuned]  # and any variant; transformer or wordwise after `dlstm init . --refresh`
  alphas: [0.0, 1.0]  # `tuned` tries these beside tuned.alpha

refit:  # of `general`, to your own pairs
  epochs: 8
  learning_rate: 1e-3

ists:
  datasets: [2015-headlines, 2015-images, 2016-headlines, 2016-images, 2016-answers-students]  # [] switches iUBC off
  # Both take the keys of `embeddings`. The paper aligns with word2vec and labels with GloVe:
  # joint_vectors: {source: gensim, name: glove-wiki-gigaword-300, length: null}
  align_vectors: {source: spacy, name: en_core_web_lg, length: 1.0}
  joint_vectors: {source: spacy, name: en_core_web_lg, length: null}

align:
  paraphrase_cosine: 0.7  # from here on, the word aligner takes two words for paraphrases
  tuning_rounds: 2  # of the search for weights and thresholds, on each training set

joint:
  memory_size: 150
  hidden_size: 50
  rnn_activation: sigmoid  # or tanh; run 1 only
  epochs: 12
  batch_size: 25
  learning_rate: 0.05  # Adagrad
  regularization: 1e-4
  score_weight: 0.25  # of the regressor's loss, against 1 for the classifier's

curves:  # Fig 2
  dataset: 2015-images
  folds: 10
  epochs: 20

best:  # the learned aligner; it reads ists.joint_vectors
  folds: 4
  paraphrase_cosine: 0.7
  lexicon_c: 0.5
  joint_epochs: 6
  main_threshold: 0.45  # the probability from which two chunks are linked
  satellite_threshold: 0.45
  perceptron: {hidden_size: 128, epochs: 12, learning_rate: 2e-3, dropout: 0.25}
  chunk_trees: {rounds: 200, leaves: 24, learning_rate: 0.08, min_leaf: 20, feature_share: 0.3}
  link_trees: {rounds: 200, leaves: 40, learning_rate: 0.07, min_leaf: 20, feature_share: 0.3}
  label_trees: {rounds: 150, leaves: 16, learning_rate: 0.05, min_leaf: 20, feature_share: 0.15}

compare:
  resamples: 5000
  confidence: 0.95
  seed: 1
  drop_worst: 50  # the paper's check of how stable the metrics are

figures:
  dpi: 150
  curve_alphas: [0.2, 0.5]  # drawn beside MaLSTM in Fig 4

transformer:  # opt-in, like every section after it
  encoder: sentence-transformers/all-MiniLM-L6-v2@1110a243fdf4706b3f48f1d95db1a4f5529b4d41  # or a folder: docs/own-data.md
  revision: null  # in place of the @ above: a commit, tag or branch, in quotes. With neither, it is the latest
  alphas: [0.0, 0.5]
  seeds: [1, 2]
  training:
    pooling: mean  # or cls
    epochs: 3
    batch_size: 32
    learning_rate: 1e-4  # AdamW; it rises over the `warmup` share of the steps, then falls to 0
    head_learning_rate: 2e-3
    warmup: 0.1
    entailment_weight: 0.03  # of the cross-entropy, against 1 for the squared error on [0, 1]
    encoder_dropout: false  # its noise harms a regression on cosines
    bfloat16: auto  # where the hardware has it, or never

ablations:
  planted_pairs: 500  # test pairs in the contaminated run's pre-training data
  variants:  # as under `variants`, but judged on the test pairs
    from_scratch: {start: scratch}
    no_mask: {start: scratch, alpha: 0.0, against: from_scratch}
    all_words: {start: scratch, mask: all, against: from_scratch}
    random_words: {start: scratch, mask: random, against: from_scratch}
    # Trained harder than the authors did: does MaLSTM catch up?
    harder_dlstm:
      initialize: {vector_scale: 1.0}
      pretrain: {epochs: 20, learning_rate: 1.0, rho: 0.9}
      train: {epochs: 70, learning_rate: 1.0, rho: 0.9}
    harder_malstm:
      alpha: 0.0
      against: harder_dlstm
      initialize: {vector_scale: 1.0}
      pretrain: {epochs: 20, learning_rate: 1.0, rho: 0.9}
      train: {epochs: 70, learning_rate: 1.0, rho: 0.9}
    # A short, hard schedule for each encoder, since only the LSTM has a fast kernel.
    lstm: {start: scratch, encoder: lstm, initialize: {vector_scale: 1.0}, train: {epochs: 25, learning_rate: 1.0, rho: 0.9}}
    gru: {start: scratch, encoder: gru, initialize: {vector_scale: 1.0}, train: {epochs: 25, learning_rate: 1.0, rho: 0.9}, against: lstm}
    bilstm: {start: scratch, encoder: bilstm, initialize: {vector_scale: 1.0}, train: {epochs: 25, learning_rate: 1.0, rho: 0.9}, against: lstm}
    tree: {start: scratch, encoder: tree, initialize: {vector_scale: 1.0}, train: {epochs: 25, learning_rate: 1.0, rho: 0.9}, against: lstm}
    # Decay is multiplied by the learning rate, so the first of these keeps the decay of a step.
    with_adadelta: {base: tuned, tuned: {training: {optimizer: adadelta, learning_rate: 1.0, rho: 0.9, epsilon: 1e-6, weight_decay: 9e-4}}}
    no_weight_decay: {base: tuned, tuned: {training: {weight_decay: 0.0}}}
    no_dropout: {base: tuned, tuned: {training: {dropout: 0.0}}}
    no_averaging: {base: tuned, tuned: {training: {averaging: 0.0}}}
    shorter_vectors: {base: tuned, tuned: {vector_scale: 1.0}}
    lower_forget_bias: {base: tuned, tuned: {network: {forget_bias: 2.5}}}
    no_calibration: {base: tuned, tuned: {calibration_bins: 0}}

general:  # the default model of the package
  seed: 1
  edits: 200  # generated pairs of each kind: a negation, an opposite, another number, and so on
  label_edits: 250  # of each further kind that teaches only a label
  lstm_share: 0.2  # of the score
  cosine_share: 0.25  # of the mean word vectors; the rest is the alignment network's
  network: {hidden_size: 64, epochs: 16, learning_rate: 3e-3, weight_decay: 0.05, dropout: 0.1}
  lstm:  # the keys of `tuned`
    alpha: 1.0
    vector_scale: 2.0
    calibration_bins: 15
    network: {hidden_size: 50, init_std: 0.02, forget_bias: 5.0}
    training: {epochs: 40, optimizer: adam, learning_rate: 3e-3, epsilon: 1e-8, weight_decay: 0.3, dropout: 0.15, averaging: 0.9}
  entailment:
    folds: 5
    lexicon_c: 0.3
    trees: {rounds: 120, leaves: 16, learning_rate: 0.06, min_leaf: 20, feature_share: 0.4}

pretrained:  # NAME@REVISION on Hugging Face, for the labels of `accurate`, the aligner and the cross-encoder
  encoder: sentence-transformers/all-MiniLM-L6-v2@1110a243fdf4706b3f48f1d95db1a4f5529b4d41
  nli: cross-encoder/nli-MiniLM2-L6-H768@b95119ce93d3e065de6214e38cd4a97b0f2f2c6d

wordwise:  # the model whose score is a sum over words
  encoder: sentence-transformers/all-MiniLM-L6-v2@1110a243fdf4706b3f48f1d95db1a4f5529b4d41  # a BERT or a RoBERTa
  layers: [1, 2, 4, 6]  # those whose states are compared
  seed: 1
  edits: 150
  adapter: {rank: 4, epochs: 2, batch_size: 32, learning_rate: 2e-3}  # rank 0 leaves the encoder as it is
  network: {members: 3, hidden_size: 48, epochs: 8, batch_size: 96, learning_rate: 6e-3, weight_decay: 0.05}

wordwise_labels:
  snli_pairs: 6000  # of its training pairs. More would teach its conventions at the cost of SICK's
  folds: 5
  lexicon_c: 0.6
  trees: {rounds: 170, leaves: 28, learning_rate: 0.08, min_leaf: 20, feature_share: 0.4}

multilingual:  # the keys of `wordwise`
  encoder: sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2@e8f8c211226b894fcb81acc59f3b34ba3efd5f42
  layers: [2, 4, 8, 12]
  seed: 1
  edits: 50
  adapter: {rank: 0, epochs: 2, batch_size: 32, learning_rate: 2e-3}
  network: {members: 3, hidden_size: 48, epochs: 8, batch_size: 96, learning_rate: 6e-3, weight_decay: 0.05}

explainer:  # the trees of `best`, learned again with a dictionary and with pretrained.encoder
  layers: [2, 4, 6]
  drills: 150  # generated pairs of each kind: an opposite, a negation, another number, another name

cross_encoder:  # pretrained.nli, fine-tuned on SICK
  seed: 1
  epochs: 1
  batch_size: 16
  learning_rate: 6e-5  # AdamW; it rises over a tenth of the steps, then falls to 0
  frozen_layers: 2  # beside the embeddings
  entailment_weight: 0.05  # of the cross-entropy, against 1 for the squared error on [0, 1]
