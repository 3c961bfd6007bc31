"""Trains a model on Sokoban with TRL's GRPO. The reward is the arena's own score for the reply.

pip install . trl
colosseum dataset --tiers 1 --count 1000 -o train.jsonl
python examples/train_trl.py train.jsonl --model Qwen/Qwen3-0.6B --steps 500
"""

import argparse

import torch
from datasets import load_dataset
from trl import GRPOConfig, GRPOTrainer

from colosseum.envs import score_reply


def efficiency(completions, grid, **_):
    """TRL hands over each of the dataset's other columns by name."""
    return [score_reply(c[-1]["content"], g) for c, g in zip(completions, grid, strict=True)]


parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("dataset")
parser.add_argument("--model", required=True)
parser.add_argument("--steps", type=int, default=500)
parser.add_argument("--group", type=int, default=8, help="replies compared on each map")
parser.add_argument("--max-tokens", type=int, default=512)
parser.add_argument("--output", default="sokoban-grpo")
options = parser.parse_args()

trainer = GRPOTrainer(
    model=options.model,
    reward_funcs=efficiency,
    train_dataset=load_dataset("json", data_files=options.dataset, split="train"),
    args=GRPOConfig(
        output_dir=options.output,
        max_steps=options.steps,
        num_generations=options.group,
        per_device_train_batch_size=options.group,
        max_completion_length=options.max_tokens,
        logging_steps=1,
        bf16=torch.cuda.is_available(),
    ),
)
trainer.train()
trainer.save_model()
