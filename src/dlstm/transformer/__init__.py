"""Pretrained encoders: running them, and fine-tuning them. Fine-tuning needs the `extensions` extra."""

ENCODER = "encoder"  # where a model's folder keeps its transformer
