#pragma once

#include <vector>

#include "model/plan/plan.h"

namespace zaudit {

/// One port of a GPU's NIC in a model of server.
struct ProfilePort {
  Text function;         // its PCI address: 0000:18:00.0
  uint32_t ordinal = 0;  // among the ports of that one function
  Text cage;             // as it is marked on the server; may be empty
  Text rdma_name;        // mlx5_0; may be empty
};

struct ProfileGpu {
  Text address;                    // empty where the profile does not say
  std::vector<ProfilePort> ports;  // as many as the design gives a GPU
};

/// Where a model of server has its GPUs and their NICs.
struct HostProfile {
  std::vector<ProfileGpu> gpus;  // as many as the design gives a host
};

/// Null unless it is a GPU's port and the plan has a profile.
const ProfilePort* profile_port(const Plan& plan, PortId port);

/// Where a technician finds a host's port: "OSFP 4, port 2". Empty where no profile says, and for
/// an id beyond the planned ports.
Text rear_cage(const Plan& plan, PortId port);

}  // namespace zaudit
