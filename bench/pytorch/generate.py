"""Writes a made-up trace of a training run, with the layout and the arguments that PyTorch's profiler writes.

    generate.py FILE MEGABYTES

Its mix is that of a ResNet-50: for each kernel about three operators and two calls, each call and kernel with a flow event.
As in a real file, all operators come before all calls and kernels. It prints the run's length in seconds.
"""
import random
import shutil
import sys
import tempfile

LAYERS = 150
PROCESS = 4100
BACKWARD_THREAD = 4188
OPERATORS = ["conv2d", "batch_norm", "relu_", "add_", "linear", "mul", "copy_"]


def span(category, name, process, thread, start, length, arguments):
    return (f'  {{\n    "ph": "X", "cat": "{category}", "name": "{name}", "pid": {process}, "tid": {thread},\n'
            f'    "ts": {start // 1000}.{start % 1000:03}, "dur": {length // 1000}.{length % 1000:03},\n'
            f'    "args": {{\n      {arguments}\n    }}\n  }},\n')


def flow(phase, number, process, thread, time):
    return (f'  {{\n    "ph": "{phase}", "id": {number}, "pid": {process}, "tid": {thread}, "ts": {time // 1000}.{time % 1000:03},\n'
            f'    "cat": "ac2g", "name": "ac2g"\n  }},\n')


class Run:
    """Plays the host and one stream. Times are in nanoseconds."""

    def __init__(self, operators, activities):
        self.operators = operators
        self.activities = activities
        self.random = random.Random(1)
        self.now = 4_458_677_000_000_000
        self.stream_free = self.now
        self.number = 0

    def operator(self, name, thread, start, category="cpu_op"):
        self.number += 1
        arguments = f'"External id": {self.number},"Record function id": 0, "Sequence number": 1, "Fwd thread id": 0, "Ev Idx": {self.number}'
        self.operators.write(span(category, name, PROCESS, thread, start, self.now - start, arguments))

    def call(self, name, thread, length):
        self.number += 1
        arguments = f'"External id": {self.number}, "cbid": 211, "correlation": {self.number}'
        self.activities.write(span("cuda_runtime", name, PROCESS, thread, self.now, length, arguments))
        self.activities.write(flow("s", self.number, PROCESS, thread, self.now))
        self.now += length

    def launch(self, layer, thread):
        start = max(self.now + 9000, self.stream_free + 1200)
        self.call("cudaLaunchKernel", thread, self.random.randint(5000, 9000))
        length = (20_000 + 9000 * (layer % 11)) * self.random.randint(95, 105) // 100
        name = f"void at::native::elementwise_kernel<128, {layer % 40}, at::native::Functor<float> >(int, at::native::Functor<float>)"
        arguments = (f'"External id": {self.number}, "queued": 0, "device": 0, "context": 1, "stream": 7, "correlation": {self.number}, '
                     '"registers per thread": 16, "shared memory": 0, "blocks per SM": 1.5, "warps per SM": 6.0, '
                     '"grid": [162, 1, 1], "block": [128, 1, 1], "est. achieved occupancy %": 9')
        self.activities.write(span("kernel", name, 0, 7, start, length, arguments))
        self.activities.write(flow("f", self.number, 0, 7, start))
        self.stream_free = start + length

    def layer(self, layer, thread, outermost):
        name = OPERATORS[layer % len(OPERATORS)]
        starts = []
        for _ in range(3):
            starts.append(self.now)
            self.now += self.random.randint(4000, 16000)
        self.call("cudaStreamIsCapturing", thread, 800)
        self.launch(layer, thread)
        for label in (f"aten::cudnn_{name}", f"aten::_{name}", outermost % name):
            self.now += 3000
            self.operator(label, thread, starts.pop())
        self.now += 6000

    def step(self, number):
        start = self.now
        self.now += 3_000_000
        self.operator("enumerate(DataLoader)#_SingleProcessDataLoaderIter.__next__", PROCESS, start, "user_annotation")
        for layer in range(LAYERS):
            self.layer(layer, PROCESS, "aten::%s")
        for layer in range(LAYERS):
            self.layer(layer, BACKWARD_THREAD, "autograd::engine::evaluate_function: %sBackward0")
        self.call("cudaDeviceSynchronize", PROCESS, max(self.stream_free - self.now, 0) + 5000)
        self.operator(f"ProfilerStep#{number}", PROCESS, start, "user_annotation")


with open(sys.argv[1], "w") as out, tempfile.TemporaryFile("w+") as later:
    out.write('{\n  "schemaVersion": 1,\n  "deviceProperties": [],\n  "traceEvents": [\n')
    run = Run(out, later)
    began = run.now
    steps = 0
    while out.tell() + later.tell() < float(sys.argv[2]) * 1e6:
        run.step(steps)
        steps += 1
    later.seek(0)
    shutil.copyfileobj(later, out)
    out.write('  {"name": "Record Window End", "ph": "i", "s": "g", "pid": "", "tid": "", "ts": 0}\n  ]\n}\n')
    print((run.now - began) / 1e9)
