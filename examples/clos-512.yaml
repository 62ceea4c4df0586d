# A rail-optimised fat tree, the design that ZCube sites migrate from: 512 GPUs in 64 hosts, on 16
# leaves and 8 spines, with 1,024 cables.
version: 1
clos:
  gpus: 512
  radix: 64     # ports a switch, at the speed of one plane
  planes: 1     # a NIC that is broken out has one port in each of several planes
  rails: true   # a leaf takes the same GPU index from a group of hosts
switches:
  name: "{group}{number:02}"  # leaf01 to leaf16, and spine01 to spine08
  platform: eos               # Ethernet1/1, Ethernet2/1, ...
  speed: 800G
hosts:
  port: "rail{gpu}"
