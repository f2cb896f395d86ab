# A checkpoint lists six samples, which are aligned and called. Under `--cores 6 --resources mem_mb=8000` only two jobs fit at
# once, though each uses a few megabytes of the gigabytes that it asks for.
# The steps sleep, so that times hold on any machine. `--config align=0.3` takes 30% off the time of the rule align.


def seconds(rule, usual):
    return usual * (1 - float(config.get(rule, 0)))


def calls(wildcards):
    with checkpoints.discover.get().output[0].open() as samples:
        return expand("calls/{sample}.txt", sample=samples.read().split())


rule report:
    input: calls
    output: "report.txt"
    params: seconds("report", 6)
    resources: mem_mb=1000
    benchmark: "benchmarks/report.tsv"
    shell: "sleep {params}; touch {output}"

checkpoint discover:
    output: "samples.txt"
    params: seconds("discover", 16)
    resources: mem_mb=1000
    benchmark: "benchmarks/discover.tsv"
    shell: "sleep {params}; seq 6 > {output}"

# No file ties this rule to the checkpoint. Only the log shows that it had to wait for it.
rule align:
    output: "aligned/{sample}.txt"
    params: seconds("align", 15)
    priority: 1
    resources: mem_mb=4000
    benchmark: "benchmarks/align.{sample}.tsv"
    shell: "sleep {params}; touch {output}"

rule call:
    input: "aligned/{sample}.txt"
    output: "calls/{sample}.txt"
    params: seconds("call", 6)
    resources: mem_mb=3000
    benchmark: "benchmarks/call.{sample}.tsv"
    shell: "sleep {params}; touch {output}"
