"""The fork server's last import. Collecting garbage would copy all its objects into each job."""

import gc

gc.freeze()
