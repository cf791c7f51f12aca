"""Pretrained encoders: running them, and fine-tuning them. Needs the `extensions` extra."""

ENCODER = "encoder"  # where a model's folder keeps its transformer
