<?xml version="1.0" encoding="UTF-8"?>
<!-- Reviewed each spring. -->
<predicate version="1.0">
    <metadata>
        <sourceFile>src/queue.py</sourceFile>
        <lastModified>2026-03-31T14:05:00Z</lastModified>
        <author>Platform team</author>
    </metadata>

    <decisions>
        <oneLiner>Queues the café's orders</oneLiner>
        <short>
            Orders wait in SQLite,
            so a restart loses none.
        </short>
        <long format="markdown"><![CDATA[
            ## Storage

            - One table
              with an index
        ]]></long>
        <context>
            <dependencies>
                <!-- Pinned for now. -->
                <dependency>apsw</dependency>
            </dependencies>
        </context>
    </decisions>

    <relationships>
        <relationship target="src/till.py" type="influences">
            The till waits for it
        </relationship>
    </relationships>

    <tags>
        <tag>storage</tag>
    </tags>
</predicate>
