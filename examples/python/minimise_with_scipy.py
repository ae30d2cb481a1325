"""SciPy's minimiser pushes a heap of soft balls apart, with Tamis as the energy and its gradient."""

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize

import tamis

system = tamis.soft.System()
system.add_balls(np.random.default_rng(1).normal(0, 1, (300, 3)), radii=0.5, stiffness=10)
system.add_boundary("box", stiffness=10, min=(-4, -4, -4), max=(4, 4, 4))


def energy_and_gradient(flat: NDArray[np.float64]) -> tuple[float, NDArray[np.float64]]:
    energy, forces = system.forces(flat.reshape(-1, 3))
    return energy, -forces.ravel()


before = system.energy()
result = minimize(energy_and_gradient, system.positions().ravel(), jac=True, method="L-BFGS-B")
print(f"the energy fell from {before:.1f} to {result.fun:.6f}")
