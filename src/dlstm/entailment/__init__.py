"""Whether one sentence follows from another: the paper's SVM, and the learned head."""
