"""One transformer for the CPU, which fairseq's and Hugging Face's weights are loaded into."""
