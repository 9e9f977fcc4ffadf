"""How `train-mt` runs fairseq's training."""
