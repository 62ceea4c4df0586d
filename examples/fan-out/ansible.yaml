# Collects on every host of the inventory, and imports the dumps as one snapshot:
#
#   ansible-playbook -i INVENTORY --forks 100 --become ansible.yaml
#   zaudit check --plan plan.yaml
#
# Each dump is filed under the host's name in the inventory. Set the variables below with -e.
- name: Collect LLDP neighbours
  hosts: all
  gather_facts: false
  vars:
    collector: zaudit-collect  # the program on the hosts
    dumps: "{{ lookup('env', 'PWD') }}/dumps"
    db: "{{ lookup('env', 'PWD') }}/zaudit.db"
    dump: "{{ dumps }}/{{ inventory_hostname }}.json"
  tasks:
    - name: Remove the last dump, which must not stand in for a host that is down
      ansible.builtin.file:
        path: "{{ dump }}"
        state: absent
      delegate_to: localhost
      become: false

    - name: Make a temporary file
      ansible.builtin.tempfile:
        prefix: zaudit
      register: temporary
      changed_when: false

    - name: Collect and fetch
      block:
        - name: Collect
          ansible.builtin.command:
            argv: ["{{ collector }}", collect, --local, --output, "{{ temporary.path }}"]
          register: collected
          changed_when: false
          failed_when: collected.rc not in [0, 3]  # after 3, the dump says what is lacking

        - name: Fetch the dump
          ansible.builtin.fetch:
            src: "{{ temporary.path }}"
            dest: "{{ dump }}"
            flat: true
      always:
        - name: Remove the temporary file
          ansible.builtin.file:
            path: "{{ temporary.path }}"
            state: absent
          changed_when: false

    - name: Import the dumps
      ansible.builtin.command:
        argv: [zaudit, import, "{{ dumps }}", --db, "{{ db }}"]
      delegate_to: localhost
      become: false
      run_once: true
      register: imported
      failed_when: imported.rc not in [0, 3]
