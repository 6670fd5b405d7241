"""AdamW (Loshchilov and Hutter, 2019): gradient descent with a step size for each weight, and weight decay."""

import math

import numpy as np

from lm.neural.weights import Weights

BETAS, EPSILON = (0.9, 0.99), 1e-8


class AdamW:
    def __init__(self, weights: Weights, weight_decay: float) -> None:
        self.weights, self.weight_decay, self.steps = weights, float(weight_decay), 0
        # Running sums of each gradient and of its square, in which older steps count for less and less.
        self.sums = {name: np.zeros_like(array) for name, array in weights.items()}
        self.squares = {name: np.zeros_like(array) for name, array in weights.items()}

    def step(self, gradients: Weights, rate: float) -> None:
        """Move each weight by rate × mean gradient / root mean square gradient. Overwrites the gradients."""
        self.steps += 1
        to_mean, to_mean_square = ((1 - beta) / (1 - beta**self.steps) for beta in BETAS)
        to_root = math.sqrt(to_mean_square)
        for name, array in self.weights.items():
            sums, squares, work = self.sums[name], self.squares[name], gradients[name]
            sums *= BETAS[0]
            sums += work
            squares *= BETAS[1]
            squares += np.square(work, out=work)
            np.sqrt(squares, out=work)
            work += EPSILON / to_root
            np.divide(sums, work, out=work)
            work *= rate * to_mean / to_root
            if array.ndim > 1:  # biases do not decay
                array *= max(0.0, 1 - rate * self.weight_decay)
            array -= work
            if self.steps % 64 == 0:  # numbers that fade towards zero become very slow to multiply
                for fading in (array, sums, squares):
                    fading[np.abs(fading) < 1e-20] = 0
