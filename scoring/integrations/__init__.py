"""The gate's decision on one reply, from inside pytest, DeepEval and Azure AI Evaluation."""
