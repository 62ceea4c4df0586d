# 1,024 GPUs in 128 hosts, on 64 switches of 64 ports: 3,072 cables.
# Only `gpus` and `gpus_per_switch` are needed. The other values here are the defaults.
version: 1
zcube:
  gpus: 1024              # the design size, even while some hosts are not racked yet
  gpus_per_switch: 32
  gpus_per_host: 8
  planes: 1               # a NIC has two ports in each plane
  links_per_pair: 1       # cables from each multi-rail switch to each single-rail one
  first_port: multi-rail  # the group that a NIC's first port goes to; the paper has single-rail
switches:
  name: "leaf{switch:03}" # {switch} counts from 1; odd is multi-rail, even is single-rail
  platform: cumulus       # picks the port names: swp1, swp2, ...
  breakout: 1             # ports a cage
hosts:
  name: "gpu{host:04}"          # {host} counts from 1
  port: "gpu{gpu}p{nic_port}"   # {gpu} within its host and {nic_port} count from 0
  # absent: "gpu[0121-0128]"    # their cables are pending, not missing
