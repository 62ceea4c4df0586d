# A plan as a site would write it: 1,024 GPUs on 16 switches of 64 800G cages, with the site's own
# names, cage allocation and racks. 2,048 cables go to the hosts, and 512 join the switches.
version: 1
zcube:
  gpus: 1024
  gpus_per_switch: 128
  links_per_pair: 8       # 8 x 400G from each switch to each of the other group's 8
switches:
  platform: cumulus
  names:                  # host lists, in numbering order
    multi_rail: "mr[01-08]"
    single_rail: "sr[01-08]"
  gpu_ports:    {cages: "1-16,49-64", breakout: 4, speed: 200G}
  fabric_ports: {cages: "17-48", breakout: 2, speed: 400G}
hosts:
  names: "r[01-32]-g[1-4]"  # four hosts a rack
  ports:                    # GPU by GPU: the first port, then the second
    - enp12s0f0np0, enp12s0f1np1
    - enp42s0f0np0, enp42s0f1np1
    - enp65s0f0np0, enp65s0f1np1
    - enp88s0f0np0, enp88s0f1np1
    - enp134s0f0np0, enp134s0f1np1
    - enp165s0f0np0, enp165s0f1np1
    - enp189s0f0np0, enp189s0f1np1
    - enp213s0f0np0, enp213s0f1np1
  # absent: "r[29-32]-g[1-4]"  # not racked yet, or out for repair
devices: site-1024-devices.csv  # where each device is racked
ignore:                         # links that are not part of this fabric
  - "oob-*"
  - "storage-*"
