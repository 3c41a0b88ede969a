"""Times one workload of peer_test.go in another library, and prints its rate.

    peers.py numpy|torch|jax rbm|crbm|fcrbm|generate [--seconds S]

The rate is training cases a second, or frames a second for generate. Everything is
float32 and written as an expert would: no automatic differentiation, in-place
updates, and in JAX one compiled function that reuses its buffers.
"""

from __future__ import annotations

import argparse
import statistics
import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from numpy.typing import NDArray

if TYPE_CHECKING:
    import jax
    import torch

type Array = NDArray[np.float32] | torch.Tensor | jax.Array
type Arrays = dict[str, Array]
type Step = Callable[[Arrays, Batch], Arrays]

CASES, BATCHES = 100, 20
RATE, MOMENTUM, DECAY = 1e-4, 0.9, 2e-4


@dataclass(frozen=True)
class Size:
    visible: int
    hidden: int
    steps: int
    order: int = 0
    factors: int = 0
    labels: int = 1


SIZES = {
    "rbm": Size(784, 500, steps=1),
    "crbm": Size(60, 1200, steps=10, order=12),
    "fcrbm": Size(60, 600, steps=10, order=12, factors=200, labels=10),
    "generate": Size(60, 600, steps=30, order=12, factors=200, labels=10),
}


class Batch(NamedTuple):
    frames: Array
    history: Array
    labels: Array


@dataclass(frozen=True)
class Library:
    """What differs between the libraries. logistic and climb may overwrite their arguments."""

    adopt: Callable[[NDArray[np.float32]], Array]
    logistic: Callable[[Array], Array]
    flip: Callable[[Array], Array]
    add_noise: Callable[[Array], Array]
    climb: Callable[[Array, Array, Array], tuple[Array, Array]]
    prepare: Callable[[Step], Step] = lambda step: step
    finish: Callable[[Arrays], object] = lambda state: state


def with_numpy() -> Library:
    random = np.random.default_rng(1)

    def logistic(x: Array) -> Array:
        np.exp(np.negative(x, x), x)
        return np.divide(1, np.add(x, 1, x), x)

    def flip(p: Array) -> Array:
        u = random.random(p.shape, dtype=np.float32)
        return np.less(u, p, out=u)

    def add_noise(x: Array) -> Array:
        noise = random.standard_normal(x.shape, dtype=np.float32)
        return np.add(noise, x, noise)

    def climb(value: Array, speed: Array, slope: Array) -> tuple[Array, Array]:
        speed *= MOMENTUM
        speed += np.multiply(slope, RATE / CASES, slope)
        speed -= np.multiply(value, RATE * DECAY, slope)
        return np.add(value, speed, value), speed

    return Library(np.asarray, logistic, flip, add_noise, climb)


def with_torch() -> Library:
    import torch

    def climb(value: Array, speed: Array, slope: Array) -> tuple[Array, Array]:
        speed *= MOMENTUM
        speed.add_(slope, alpha=RATE / CASES)
        speed.sub_(value, alpha=RATE * DECAY)
        return value.add_(speed), speed

    return Library(
        adopt=torch.as_tensor,
        logistic=torch.Tensor.sigmoid_,
        flip=lambda p: torch.rand(p.shape).less_(p),
        add_noise=lambda x: torch.randn(x.shape).add_(x),
        climb=climb,
        prepare=torch.inference_mode(),
    )


def with_jax() -> Library:
    import jax

    keys: list[jax.Array] = []  # while tracing, the step's key and those drawn from it

    def key() -> jax.Array:
        keys.append(jax.random.fold_in(keys[0], len(keys)))
        return keys[-1]

    def climb(value: Array, speed: Array, slope: Array) -> tuple[Array, Array]:
        speed = MOMENTUM * speed + (RATE / CASES) * slope - (RATE * DECAY) * value
        return value + speed, speed

    def prepare(step: Step) -> Step:
        def traced(state: Arrays, batch: Batch) -> Arrays:
            keys[:] = [state.pop("key")]
            return step(state, batch) | {"key": key()}

        compiled = jax.jit(traced, donate_argnames="state")
        return lambda state, batch: compiled(state if "key" in state else state | {"key": jax.random.key(1)}, batch)

    return Library(
        adopt=jax.device_put,
        logistic=jax.lax.logistic,
        flip=lambda p: (jax.random.uniform(key(), p.shape) < p).astype(np.float32),
        add_noise=lambda x: jax.random.normal(key(), x.shape) + x,
        climb=climb,
        prepare=prepare,
        finish=jax.block_until_ready,
    )


LIBRARIES = {"numpy": with_numpy, "torch": with_torch, "jax": with_jax}


def initial_parameters(size: Size) -> dict[str, NDArray[np.float32]]:
    links = {"symmetric": (size.visible, size.hidden)}
    if size.order:
        past = size.order * size.visible
        links |= {"autoregressive": (past, size.visible), "history": (past, size.hidden)}
    random = np.random.default_rng(2)

    def small(*shape: int) -> NDArray[np.float32]:
        return random.normal(0, 0.02, shape).astype(np.float32)

    values = {"visible": small(size.visible), "hidden": small(size.hidden)}
    for name, (inputs, outputs) in links.items():
        if size.factors:
            values[name + ".in"] = small(inputs, size.factors)
            values[name + ".gain"] = small(size.labels, size.factors) + 1
            values[name + ".out"] = small(size.factors, outputs)
        else:
            values[name] = small(inputs, outputs)
    return values


class Plain:
    """A link that is one matrix."""

    def __init__(self, values: Arrays, name: str, labels: Array) -> None:
        self.name, self.matrix = name, values[name]

    def forward(self, x: Array) -> Array:
        return x @ self.matrix

    def backward(self, d: Array) -> Array:
        return d @ self.matrix.T

    def kept(self) -> None:
        """Returns what slopes needs of the last forward."""

    def slopes(self, x: Array, kept: None, d: Array) -> Arrays:
        return {self.name: x.T @ d}


class Factored:
    """A link through factors whose gains the labels set."""

    def __init__(self, values: Arrays, name: str, labels: Array) -> None:
        self.name, self.labels = name, labels
        self.into, self.out = values[name + ".in"], values[name + ".out"]
        self.gains = labels @ values[name + ".gain"]

    def forward(self, x: Array) -> Array:
        self.factors = x @ self.into
        self.gated = self.factors * self.gains
        return self.gated @ self.out

    def backward(self, d: Array) -> Array:
        return (self.gains * (d @ self.out.T)) @ self.into.T

    def kept(self) -> tuple[Array, Array]:
        return self.factors, self.gated

    def slopes(self, x: Array, kept: tuple[Array, Array], d: Array) -> Arrays:
        factors, gated = kept
        returned = d @ self.out.T
        return {
            self.name + ".in": x.T @ (self.gains * returned),
            self.name + ".gain": self.labels.T @ (factors * returned),
            self.name + ".out": gated.T @ d,
        }


class Machine:
    """The RBM that a batch's histories and labels leave."""

    def __init__(self, lib: Library, size: Size, values: Arrays, history: Array, labels: Array) -> None:
        link = Factored if size.factors else Plain
        self.lib, self.binary = lib, not size.order
        self.symmetric = link(values, "symmetric", labels)
        self.visible_bias, self.hidden_bias = values["visible"], values["hidden"]
        self.directed = [link(values, name, labels) for name in ("autoregressive", "history") if size.order]
        if self.directed:
            self.visible_bias = self.directed[0].forward(history) + self.visible_bias
            self.hidden_bias = self.directed[1].forward(history) + self.hidden_bias

    def up(self, visible: Array) -> Array:
        total = self.symmetric.forward(visible)
        total += self.hidden_bias
        return self.lib.logistic(total)

    def down(self, hidden: Array) -> Array:
        total = self.symmetric.backward(hidden)
        total += self.visible_bias
        return self.lib.logistic(total) if self.binary else total


def update(lib: Library, size: Size, state: Arrays, batch: Batch) -> Arrays:
    history = lib.add_noise(batch.history) if size.order else batch.history
    m = Machine(lib, size, state, history, batch.labels)
    fantasy, hidden = batch.frames, m.up(batch.frames)
    data_hidden, data_kept = hidden, m.symmetric.kept()
    for _ in range(size.steps):
        fantasy = m.down(lib.flip(hidden))
        hidden = m.up(fantasy)

    slopes = m.symmetric.slopes(batch.frames, data_kept, data_hidden)
    for name, negative in m.symmetric.slopes(fantasy, m.symmetric.kept(), hidden).items():
        slopes[name] -= negative
    errors = batch.frames - fantasy, data_hidden - hidden
    slopes["visible"], slopes["hidden"] = (e.sum(0) for e in errors)
    for link, error in zip(m.directed, errors):
        slopes |= link.slopes(history, link.kept(), error)

    after: Arrays = {}
    for name, slope in slopes.items():
        after[name], after[name + ".speed"] = lib.climb(state[name], state[name + ".speed"], slope)
    return after


def generate(lib: Library, size: Size, values: Arrays, state: Arrays, batch: Batch) -> Arrays:
    m = Machine(lib, size, values, batch.history, batch.labels)
    frame = state["frame"]
    for _ in range(size.steps):
        frame = m.down(lib.flip(m.up(frame)))
    return {"frame": m.down(m.up(frame))}


def measure(lib: Library, workload: str, seconds: float) -> float:
    size = SIZES[workload]
    initial = initial_parameters(size)
    values = {name: lib.adopt(value) for name, value in initial.items()}
    if workload == "generate":
        rows, state = 1, {"frame": lib.adopt(np.zeros((1, size.visible), np.float32))}
        step = lib.prepare(lambda state, batch: generate(lib, size, values, state, batch))
    else:
        rows, state = CASES, values | {name + ".speed": lib.adopt(0 * value) for name, value in initial.items()}
        step = lib.prepare(lambda state, batch: update(lib, size, state, batch))

    random = np.random.default_rng(3)

    def draw() -> Batch:
        frames = random.uniform(size=(rows, size.visible))
        history = random.normal(size=(rows, size.order * size.visible))
        labels = random.integers(size.labels, size=(rows, 1)) == np.arange(size.labels)
        return Batch(*(lib.adopt(x.astype(np.float32)) for x in (frames, history, labels)))

    batches = [draw() for _ in range(BATCHES)]

    def lap() -> float:
        nonlocal state
        began = time.perf_counter()
        for batch in batches:
            state = step(state, batch)
        lib.finish(state)
        return time.perf_counter() - began

    lap()  # compiles, and fills the caches
    laps = [lap()]
    while sum(laps) < seconds:
        laps.append(lap())
    return rows * BATCHES / statistics.median(laps)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("library", choices=LIBRARIES)
    parser.add_argument("workload", choices=SIZES)
    parser.add_argument("--seconds", type=float, default=3)
    args = parser.parse_args()
    print(f"{measure(LIBRARIES[args.library](), args.workload, args.seconds):.0f}")


if __name__ == "__main__":
    main()
