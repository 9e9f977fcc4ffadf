"""The text and the labels that `train_tagger.py` trains on."""
