# The smallest useful ZCube, the testbed of the paper "From ATOP to ZCube":
# 16 GPUs in 2 hosts, 8 switches and 48 cables.
#
#   zaudit plan show examples/zcube-16.yaml
#   zaudit plan export examples/zcube-16.yaml --format csv
version: 1
zcube:
  gpus: 16
  gpus_per_switch: 4

# Everything else has a default. The hosts are gpu0001 and gpu0002, with ports gpu0p0 to gpu7p1.
# The switches are leaf001 to leaf008, with Cumulus's port names. Odd ones are multi-rail and take
# each NIC's first port; even ones are single-rail and take its second.
