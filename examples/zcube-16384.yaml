# The largest ZCube that 51.2T switches and 400G NICs build in one plane: 16,384 GPUs in 2,048
# hosts, 256 switches and 49,152 cables.
#
#   zaudit plan size zcube --nic-ports 2 --switch-ports 128
version: 1
zcube:
  gpus: 16384
  gpus_per_switch: 128
switches:
  platform: cumulus
  breakout: 4   # each of the 64 800G cages gives four ports: swp1s0 to swp64s3
  speed: 200G   # each NIC is split into two ports of 200G
