"""Figures as published in Zhu et al. 2018, PLoS ONE 13(3): e0193919. None of them is computed here."""

# Table 2: Pearson, Spearman, MSE on the SICK test set.
SEMEVAL_RELATEDNESS = {
    "ECNU_run1": (0.8280, 0.7689, 0.3250),
    "StanfordNLP_run5": (0.8272, 0.7559, 0.3230),
    "The_Meaning_Factory_run1": (0.8268, 0.7722, 0.3224),
    "UNAL-NLP_run1": (0.8043, 0.7458, 0.3593),
}
RELATEDNESS = {
    "pretrained": {
        0.0: (0.8211, 0.7671, 0.3601),
        0.1: (0.8232, 0.7659, 0.3569),
        0.2: (0.8268, 0.7678, 0.3513),
        0.3: (0.8280, 0.7721, 0.3493),
        0.4: (0.8280, 0.7698, 0.3488),
        0.5: (0.8305, 0.7729, 0.3442),
        0.6: (0.8298, 0.7693, 0.3454),
        0.7: (0.8292, 0.7711, 0.3468),
        0.8: (0.8284, 0.7689, 0.3479),
        0.9: (0.8259, 0.7663, 0.3528),
        1.0: (0.8217, 0.7620, 0.3602),
    },
    "scratch": {
        0.0: (0.8177, 0.7585, 0.3693),
        0.1: (0.8184, 0.7583, 0.3667),
        0.2: (0.8230, 0.7659, 0.3600),
        0.3: (0.8222, 0.7637, 0.3606),
        0.4: (0.8270, 0.7673, 0.3527),
        0.5: (0.8212, 0.7599, 0.3615),
        0.6: (0.8200, 0.7580, 0.3623),
        0.7: (0.8247, 0.7638, 0.3570),
        0.8: (0.8231, 0.7631, 0.3592),
        0.9: (0.8204, 0.7579, 0.3626),
        1.0: (0.8216, 0.7593, 0.3619),
    },
}
BEST_ALPHA = 0.5

# The check that drops the 50 worst predictions: the relative change, in percent.
CHANGE_WITHOUT_WORST = {"pearson": 1, "mse": 7}

# Table 3: entailment accuracy, in percent.
OTHER_ENTAILMENT = {
    "Illinois-LH_run1": 84.6,
    "ECNU_run1": 83.6,
    "UNAL-NLP_run1": 83.1,
    "SemantiKLUE_run1": 82.3,
    "Reasoning-based n-best": 80.4,
    "LangPro Hybrid-800": 81.4,
    "SNLI-transfer 3-class LSTM": 80.8,
}
ENTAILMENT = {"malstm": 84.2, "dlstm": 85.2}

# Table 4: the predictions of MaLSTM and D-LSTM(0.5).
EXAMPLES = {
    ("A brown and white dog is running through the water", "A dog is emerging from a lake"): (3.47, 3.14),
    ("A man is lazing", "A man is doing exercises"): (3.08, 2.78),
    (
        "A small child is showing excitement on a swing set at the park",
        "A small child is showing boredom on a swing set at the park",
    ): (3.97, 3.81),
    ("A man is cutting a paper plate", "The man is not cutting a paper plate"): (3.69, 3.66),
}
