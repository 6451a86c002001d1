# How to run. Nothing here may change a result beyond rounding; what is measured belongs in the plan.
# Each can also be given on the command line, as in `harness run PLAN device=cpu`.

device: auto      # auto, cpu, cuda, cuda:1 or mps
memory_gb: null   # for activations, on top of the weights; null is 2, or on CUDA from what is free
device_map: null  # `auto` spreads a large model over several devices
remote: false     # true runs on NDIF, and so sends the prompts there
